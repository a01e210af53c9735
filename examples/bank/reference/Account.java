public class Account {
    private int balance;

    public Account(int balance) {
        if (balance < 0) {
            throw new IllegalArgumentException();
        }
        this.balance = balance;
    }

    public int balance() {
        return balance;
    }

    public boolean transfer(int sum, Account to) {
        if (sum > balance) {
            return false;
        }
        balance -= sum;
        to.balance += sum;
        return true;
    }
}
