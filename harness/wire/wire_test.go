package wire

import (
	"bytes"
	"testing"

	"pgregory.net/rapid"
)

func TestMessagesSurviveALaunchersTags(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sent := Status{Error: rapid.StringN(0, 3000, -1).Draw(t, "text")}
		var stream bytes.Buffer
		if err := Write(&stream, Message{Status: &sent}); err != nil {
			t.Fatal(err)
		}
		var reader Reader
		var got *Message
		for line := range bytes.Lines(stream.Bytes()) {
			if _, _, err := new(Reader).Line(append(line[:len(line)-3:len(line)-3], "other output"...)); err == nil {
				t.Fatal("a garbled line passed")
			}
			got, _, _ = reader.Line(append([]byte("[0] "), line...))
		}
		if got == nil || *got.Status != sent {
			t.Fatalf("got %v", got)
		}
	})
}
