import pytest

from treecore.teach.answers import Choice, Matrix, Quantity, mark


@pytest.mark.parametrize("typed", ["0.5", "0,5", ".5", "50%", "50 %", "1/2", " 11 / 22 ", "5e-1"])
def test_a_half_may_be_typed_in_many_ways(typed):
    assert mark(Quantity.measure(0.499), (typed,)) == "right"
    assert mark(Quantity.measure(0.48), (typed,)) == "wrong"


@pytest.mark.parametrize(
    "typed", ["", "half", "1/0", "nan", "inf", "1/2/3", "0.5.1", "%", "1_0", "2**3"]
)
def test_what_is_not_a_number_costs_no_attempt(typed):
    assert mark(Quantity.measure(0.5), (typed,)) == "unreadable"


@pytest.mark.parametrize(
    ("answer", "right", "wrong"),
    [
        (Quantity.count(1309), ["1309", "1,309", "1 309", "1309.0"], ["1308", "1.309", "1e999"]),
        (Quantity.share(0.618), ["0.62", "61.8", "62%", "809/1309"], ["0.61", "0.618%", "6180%"]),
        (Quantity.share(1.0), ["1", "100", "100%"], ["99", "1%"]),
        (Quantity.measure(0.499), ["0.5"], ["50", "0.49"]),
        (Quantity.measure(-3.75), ["−3.75", "-3,75", "-3.8"], ["3.75"]),
        (Quantity.measure(0), ["0", "0/3", "0%"], ["0.001"]),
    ],
)
def test_tolerance(answer, right, wrong):
    assert [typed for typed in right + wrong if answer.accepts(typed)] == right


def test_choices_and_matrices():
    tied, matrix = Choice(("a", "b", "c"), (0, 2)), Matrix(("no", "yes"), (5, 3, 0, 22))
    assert [mark(tied, (at,)) for at in "012"] == ["right", "wrong", "right"]
    assert (mark(tied, None), mark(tied, ())) == ("open", "shown")
    assert mark(matrix, ("5", "3", "", "22")) == "right"
    assert mark(matrix, ("5", "0", "3", "22")) == "wrong"
    assert mark(matrix, ("", "", "", "")) == mark(matrix, ("5", "x", "0", "22")) == "unreadable"
