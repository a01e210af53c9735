import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AccountTest {
    private final Account from = new Account(10);
    private final Account to = new Account(1);

    @ParameterizedTest
    @ValueSource(ints = {3, 10})
    void movesTheSum(int sum) {
        assertTrue(from.transfer(sum, to));
        assertEquals(10 - sum, from.balance());
        assertEquals(1 + sum, to.balance());
    }

    @Test
    void refusesAnOverdraft() {
        assertFalse(from.transfer(11, to));
        assertEquals(10, from.balance());
        assertEquals(1, to.balance());
    }
}
