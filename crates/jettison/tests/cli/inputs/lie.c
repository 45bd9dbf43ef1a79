// main passes one pointer twice, against `restrict`, so forwarding the store changes the result.
int lie(int *restrict a, int *restrict b) {
  *a = 1;
  *b = 2;
  return *a;
}
