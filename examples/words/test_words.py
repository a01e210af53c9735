from words import top


def test_the_commonest_comes_first():
    assert top("a b b c c c", 2) == ["c", "b"]


def test_ties_are_in_alphabetical_order():
    assert top("pear apple", 2) == ["apple", "pear"]


def test_there_may_be_fewer_words_than_asked():
    assert top("one", 5) == ["one"]
