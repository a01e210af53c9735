gcd: main.o gcd.o
	$(CC) -o $@ $^

main.o gcd.o: gcd.h
