package words

import (
	"strings"
	"unicode"
)

// WithoutControls turns control characters into spaces, so that users' text cannot send commands to a terminal.
func WithoutControls(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' {
			return ' '
		}
		return r
	}, text)
}
