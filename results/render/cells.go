package render

import (
	"fmt"
	"strconv"

	"commbench/results/words"
)

// programDigits is more significant digits than any measurement has, so a program loses nothing.
const programDigits = 6

// forPeople prints a cell of a table that people read.
func forPeople(cell any) string {
	switch value := cell.(type) {
	case nil:
		return ""
	case float64:
		return words.Number(value)
	}
	return fmt.Sprint(cell)
}

// forPrograms prints a cell of CSV or JSON. A size is in bytes, and a figure has no exponent.
func forPrograms(cell any) string {
	switch value := cell.(type) {
	case nil:
		return ""
	case words.Size:
		return strconv.FormatInt(int64(value), 10)
	case float64:
		return words.Rounded(value, programDigits)
	}
	return fmt.Sprint(cell)
}
