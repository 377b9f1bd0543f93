int first(void);

int main(void) { return first(); }
