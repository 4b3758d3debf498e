package resultstest

import (
	"regexp"
	"slices"
)

// placesForAKey is how many of the values after each key may be damaged. Without it, samples would crowd out the rest.
const placesForAKey = 6

// token matches a key with its colon, or a value that holds no other.
var token = regexp.MustCompile(`("(?:\\.|[^"\\])*")(:)?|-?\d[\d.e+-]*|true|false`)

// A Document is JSON, or lines of it, in which one key or value at a time can be replaced.
// A fuzzer that changes bytes mostly breaks the syntax, and so seldom gets past the decoder.
type Document struct {
	content []byte
	places  [][2]int
}

// OddValues are what a fuzzer tries first. In place of a key, the text removes that key's field.
var OddValues = []string{"0", "-1", "1", "1000000000000", "9223372036854775807", "1e-300", "null", `""`, `"x"`}

// NewDocument finds the places in some JSON.
func NewDocument(content []byte) Document {
	d := Document{content: content}
	seen := map[string]int{}
	key := ""
	for _, match := range token.FindAllSubmatchIndex(content, -1) {
		start, end := match[0], match[1]
		if isKey := match[4] >= 0; isKey {
			end = match[3]
			key = string(content[start:end])
		}
		seen[key]++
		if seen[key] <= placesForAKey {
			d.places = append(d.places, [2]int{start, end})
		}
	}
	return d
}

// Places is how many keys and values can be replaced.
func (d Document) Places() uint { return uint(len(d.places)) }

// With returns the JSON with other text at one place. Any number stands for some place.
func (d Document) With(place uint, text string) []byte {
	span := d.places[place%d.Places()]
	return slices.Concat(d.content[:span[0]], []byte(text), d.content[span[1]:])
}
