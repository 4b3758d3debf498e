// Package wire is what a supervisor and its ranks say to each other. It all travels
// through the launcher's standard streams, so it still arrives when MPI itself is stuck.
package wire

import (
	"bytes"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
	"slices"

	"commbench/results"
)

// A Message is a rank's Status, or rank 0's Records on starting or on ending a step.
type Message struct {
	Status  *Status          `json:",omitempty"`
	Records []results.Record `json:",omitempty"`
	// Drained is rank 0's word that it has read a whole portion of its input, and that the next may come.
	Drained bool `json:",omitempty"`
}

// A message is sent as frames, one to a line: "@commbench:CHECKSUM LEFT PART$".
// PART is a piece of the message's JSON, and LEFT is how many frames of the message are still to come.
const (
	frameStart = "@commbench:"
	frameEnd   = "$"
	// partBytes keeps a frame within the 1024 bytes that srun forwards as one line.
	partBytes = 900
)

func checksum(body []byte) string { return fmt.Sprintf("%08x", crc32.ChecksumIEEE(body)) }

// Write sends a message as lines, each in one write and with its own checksum.
func Write(w io.Writer, message Message) error {
	text, err := json.Marshal(message)
	if err != nil {
		return err
	}
	left := (len(text) + partBytes - 1) / partBytes
	for part := range slices.Chunk(text, partBytes) {
		left--
		body := fmt.Appendf(nil, "%d %s", left, part)
		if _, err := fmt.Fprintf(w, "%s%s %s%s\n", frameStart, checksum(body), body, frameEnd); err != nil {
			return err
		}
	}
	return nil
}

// A Reader puts messages together from the lines of one stream.
type Reader struct{ pending []byte }

// Line takes a line. It returns a message that the line completes, and what else the line held.
// A launcher may put a tag before a frame, or other output into the middle of one, which is then an error.
func (r *Reader) Line(line []byte) (message *Message, other []byte, _ error) {
	tag, frame, isFrame := bytes.Cut(line, []byte(frameStart))
	if !isFrame {
		return nil, line, nil
	}
	frame = bytes.TrimRight(frame, "\r\n")
	frame = bytes.TrimSuffix(frame, []byte(frameEnd))
	sum, body, _ := bytes.Cut(frame, []byte(" "))
	if string(sum) != checksum(body) {
		r.pending = nil
		return nil, tag, fmt.Errorf("the launcher garbled the ranks' output: %.60q", line)
	}

	left, part, _ := bytes.Cut(body, []byte(" "))
	r.pending = append(r.pending, part...)
	if string(left) != "0" {
		return nil, nil, nil
	}
	text := r.pending
	r.pending = nil
	err := json.Unmarshal(text, &message)
	return message, nil, err
}
