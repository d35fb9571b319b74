import pytest

from station.voice.numbers import to_digits


@pytest.mark.parametrize(
    ("words", "digits"),
    [
        ("four eight two one", "4821"),
        ("4 8 two 1", "4821"),
        ("forty eight twenty one", "4821"),
        ("forty eighteen", "4018"),
        ("forty eighty one", "4081"),
        ("sixty oh nine", "6009"),
        ("double five oh two", "5502"),
        ("one triple zero", "1000"),
        ("four thousand eight hundred twenty one", "4821"),
        ("four thousand twenty one", "4021"),
        ("seven hundred three", "703"),
        ("nineteen hundred", "1900"),
        ("double", ""),
        ("", ""),
    ],
)
def test_digits_may_be_grouped_in_any_usual_way(words, digits):
    assert to_digits(words.split()) == digits
