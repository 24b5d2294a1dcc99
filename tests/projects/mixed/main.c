#include <stdio.h>

int area(int side);
int total(int n);

int main(void) {
    int first = area(2), second = area(3);
    printf("%d\n", first + second + total(7) + 1);
}
