package wire

import (
	"bytes"
	"reflect"
	"regexp"
	"testing"

	"commbench/results"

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
			if len(line) > 1024 {
				t.Fatalf("srun would split a line of %d bytes", len(line))
			}
			garbled := string(line[:len(line)-3]) + "other output"
			if _, _, err := new(Reader).Line([]byte(garbled)); err == nil {
				t.Fatal("a garbled line passed")
			}
			got, _, _ = reader.Line(append([]byte("[0] "), line...))
		}
		if got == nil || *got.Status != sent {
			t.Fatalf("got %v", got)
		}
	})
}

func TestOtherOutputIsPassedOn(t *testing.T) {
	message, other, err := new(Reader).Line([]byte("a warning"))
	if message != nil || string(other) != "a warning" || err != nil {
		t.Error(message, other, err)
	}
}

func TestAConfigIsOnePlainWord(t *testing.T) {
	plain := regexp.MustCompile(`^[\w-]+$`)
	rapid.Check(t, func(t *rapid.T) {
		sent := Config{Library: rapid.String().Draw(t, "library"), Env: []string{"A='b c'"}, Ranks: 2}
		word := sent.Encode()
		got, err := DecodeConfig(word)
		if !plain.MatchString(word) || err != nil || !reflect.DeepEqual(got, sent) {
			t.Fatal(word, got, err)
		}
	})
}

func TestDamagedBookkeepingIsCorruption(t *testing.T) {
	for damaged, want := range map[bool]results.FaultKind{false: results.FaultLaunch, true: results.FaultCorruption} {
		fault := Status{Host: "n1", Error: "it failed", Damaged: damaged}.Fault()
		if fault.Kind != want || fault.Message != "on n1: it failed" {
			t.Error(fault.Kind, fault)
		}
	}
}
