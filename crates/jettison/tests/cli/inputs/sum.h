struct sum {
  int total, scale;
};

void add_all(struct sum *sum, const int *values, int count);
