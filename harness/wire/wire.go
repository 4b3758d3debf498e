// Package wire is what a supervisor and its ranks say to each other. It all travels
// through the launcher's standard streams, so it still arrives when MPI itself is stuck.
package wire

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
	"slices"
	"strings"
	"time"

	"commbench/harness/plan"
	"commbench/results"
)

// Config is a rank's one argument.
type Config struct {
	Library string
	// Env is set in each rank, and Inherited only where the launcher has not set it.
	Env, Inherited []string
	// Ranks is how many there should be.
	Ranks   int
	Timeout time.Duration
	Contact plan.Contact
	// Bind lets the ranks place themselves on cores.
	Bind bool
	// Unsupervised ranks try to tell rank 0 of a failed contact through MPI, since nobody reads their output.
	Unsupervised bool
}

// QuietSignals are set in every rank, to keep transports from taking the signals that Go's runtime needs.
var QuietSignals = []string{"UCX_ERROR_SIGNALS=", "UCX_DEBUG_SIGNO=0", "HFI_NO_BACKTRACE=1", "IPATH_NO_BACKTRACE=1"}

// Encode makes a word that no launcher's quoting can harm.
func (c Config) Encode() string {
	text, _ := json.Marshal(c) // plain data
	return base64.RawURLEncoding.EncodeToString(text)
}

// DecodeConfig undoes Encode.
func DecodeConfig(word string) (config Config, _ error) {
	err := json.NewDecoder(base64.NewDecoder(base64.RawURLEncoding, strings.NewReader(word))).Decode(&config)
	return config, err
}

// A Phase is what a rank is doing.
type Phase string

// The phases.
const (
	Starting   Phase = "starting"
	Contacting Phase = "contacting"
	Measuring  Phase = "measuring"
	Idle       Phase = "idle"
)

// A Status is a rank's sign of life. It is short enough to be one frame.
type Status struct {
	Rank  int
	Host  string
	Phase Phase
	// Stuck is how long it has made no progress.
	Stuck time.Duration `json:",omitempty"`
	// Failure is a partner that first contact did not reach. Blocked says that MPI never returned from trying it.
	Failure *results.ContactFailure `json:",omitempty"`
	Blocked bool                    `json:",omitempty"`
	// Error is why the rank gives up. Damaged says that this is because its bookkeeping arrived wrong.
	Error   string `json:",omitempty"`
	Damaged bool   `json:",omitempty"`
	// Surroundings come with a rank's first status, since MPI may never get far enough to carry them.
	Surroundings *Surroundings `json:",omitempty"`
}

// Fault is what a status with an Error comes to.
func (s Status) Fault() *results.Fault {
	message := fmt.Sprintf("on %s: %s", s.Host, s.Error)
	if s.Damaged {
		return &results.Fault{Kind: results.FaultCorruption, Message: message}
	}
	return &results.Fault{Kind: results.FaultLaunch, Message: message}
}

// Surroundings are the facts of a host that can explain why MPI does not start.
type Surroundings struct {
	// Addresses maps a few of the host's addresses to their interfaces.
	Addresses map[string]string
	// FreeShm is the room in /dev/shm, or nil.
	FreeShm *int64
}

// A Message is a rank's Status, or rank 0's Records on starting or on ending a step.
type Message struct {
	Status  *Status          `json:",omitempty"`
	Records []results.Record `json:",omitempty"`
}

const (
	marker = "@commbench:"
	// chunk keeps a frame within the 1024 bytes that srun forwards as one line.
	chunk = 900
)

// Write sends a message as lines, each in one write and with its own checksum.
func Write(w io.Writer, message Message) error {
	text, err := json.Marshal(message)
	if err != nil {
		return err
	}
	left := (len(text) + chunk - 1) / chunk
	for part := range slices.Chunk(text, chunk) {
		left--
		body := fmt.Sprintf("%d %s", left, part)
		if _, err := fmt.Fprintf(w, "%s%08x %s$\n", marker, crc32.ChecksumIEEE([]byte(body)), body); err != nil {
			return err
		}
	}
	return nil
}

// A Reader puts messages together from the lines of one stream.
type Reader struct{ pending []byte }

// Line takes a line. It returns a message that the line completes, and what else the line held.
// A launcher may put a tag before a frame, or other output into the middle of one, which is then an error.
func (r *Reader) Line(line []byte) (message *Message, noise []byte, _ error) {
	noise, frame, framed := bytes.Cut(line, []byte(marker))
	if !framed {
		return nil, line, nil
	}
	sum, body, _ := bytes.Cut(bytes.TrimSuffix(bytes.TrimRight(frame, "\r\n"), []byte("$")), []byte(" "))
	if string(sum) != fmt.Sprintf("%08x", crc32.ChecksumIEEE(body)) {
		r.pending = nil
		return nil, noise, fmt.Errorf("the launcher garbled the ranks' output: %.60q", line)
	}
	left, part, _ := bytes.Cut(body, []byte(" "))
	if r.pending = append(r.pending, part...); string(left) != "0" {
		return nil, nil, nil
	}
	text := r.pending
	r.pending = nil
	err := json.Unmarshal(text, &message)
	return message, nil, err
}
