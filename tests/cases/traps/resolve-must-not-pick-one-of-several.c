// An access names a global only if its pointer can lead nowhere else, and to just one place in it.
#ifndef DRIVER
int left, right, pair[2];
_Thread_local int mine;
static int *either = &left, *inner = pair, *lent = &left, *optional, *remote;
void turn(int *outside) { either = &right, inner = pair + 1, lent = outside, optional = &left; }
void publish(void) { remote = &mine; }
int kernel(int v) {
  *either = v, *inner = v + 1, *lent += 2;
  if (optional) *optional += 4;
  return left * 1000 + right * 100 + pair[0] * 10 + pair[1];
}
void *kernel_thread(void *unused) {
  *remote = 8;
  return (void *)(long)mine;
}
#else
#include <pthread.h>
#include <stdio.h>
extern _Thread_local int mine;
void turn(int *), publish(void), *kernel_thread(void *);
int kernel(int);
int main(void) {
  int outside = 0;
  printf("%d ", kernel(1));
  turn(&outside);
  printf("%d ", kernel(3)), printf("%d\n", outside);
  pthread_t thread;
  void *theirs;
  publish();
  pthread_create(&thread, 0, kernel_thread, 0), pthread_join(thread, &theirs);
  printf("%d %ld\n", mine, (long)theirs);
}
#endif
