package words

import "testing"

func TestASmallShareIsNotZero(t *testing.T) {
	if got := Percent(3e-7); got != "0.00003%" {
		t.Error(got)
	}
}
