package textfile

import (
	"bufio"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"pgregory.net/rapid"
)

func TestDecodeFollowsTheByteOrderMark(t *testing.T) {
	for _, saved := range []string{"né", "\ufeffné", "\xff\xfen\x00\xe9\x00", "\xfe\xff\x00n\x00\xe9"} {
		got, err := io.ReadAll(Decode(strings.NewReader(saved)))
		if err != nil || string(got) != "né" {
			t.Errorf("%q gave %q and %v", saved, got, err)
		}
	}
}

func TestLinesMayEndInAnyWay(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.SliceOf(rapid.StringMatching(`[a-z ]{1,9}`)).Draw(t, "lines")
		var text strings.Builder
		for _, line := range want {
			text.WriteString(line)
			text.WriteString(rapid.SampledFrom([]string{"\n", "\r\n", "\r"}).Draw(t, "end"))
		}

		// A small buffer often ends between a carriage return and its newline.
		lines := Lines(iotest.OneByteReader(strings.NewReader(text.String())), 16)
		var got []string
		for lines.Scan() {
			got = append(got, lines.Text())
		}
		if lines.Err() != nil || !slices.Equal(got, want) {
			t.Errorf("got %q and %v", got, lines.Err())
		}
	})
}

func TestTooLongALineIsAnError(t *testing.T) {
	lines := Lines(strings.NewReader(strings.Repeat("x", 100)), 16)
	if lines.Scan() || !errors.Is(lines.Err(), bufio.ErrTooLong) {
		t.Error(lines.Err())
	}
}
