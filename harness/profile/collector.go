package profile

import (
	"bufio"
	"encoding/json"
	"net"
	"slices"
	"sync"
	"time"

	"commbench/results"
)

// A state is what a rank says of itself.
type state string

const (
	running    state = "running"
	finished   state = "finished"
	aborted    state = "aborted"
	exited     state = "exited"
	unknownABI state = "unknown-abi"
	noMemory   state = "out-of-memory"
)

// A snapshot is all that a rank has counted so far.
type snapshot struct {
	results.RankProfile
	State            state
	Ranks            int
	Library, Version string
	// Launch is the same for all ranks of a job, and may be empty.
	Launch string
	// Process tells a rank that dials again from another on its host.
	Process string
	// Barriers says that the rank still wants to use them.
	Barriers bool
	Threads  []results.RankProfile
}

func (s *snapshot) final() bool {
	return s.State == finished || s.State == aborted || s.State == exited
}

// sound holds a snapshot to what a saved profile is held to.
func (s *snapshot) sound() bool {
	if s.State == unknownABI {
		return true
	}
	for _, thread := range s.Threads {
		if !thread.Sound(s.Ranks) {
			return false
		}
	}
	return s.Sound(s.Ranks) && (s.final() || s.State == running || s.State == noMemory)
}

// largestSnapshot is ample for a rank that sends to a million others.
const largestSnapshot = 256 << 20

// A member is one rank, with its latest connection.
type member struct {
	snapshot
	line  net.Conn
	world *world
	// heard is when its latest snapshot came. A rank that is gone will send no more.
	heard time.Time
	gone  bool
}

// A world is one MPI job. A script may run several.
type world struct {
	launch  string
	ranks   int
	members map[int]*member
	// verdict says whether its ranks may use barriers, once that is decided.
	verdict  string
	deadline *time.Timer
	// broken is set once a rank has ended badly.
	broken bool
}

// A collector keeps each rank's latest counts.
type collector struct {
	// patience is how long the ranks of a world wait for each other, or 0 if they want no barriers.
	patience time.Duration

	mutex  sync.Mutex
	worlds []*world
	// known has the members by host and process.
	known map[[2]string]*member
	// foreign is the path of a library that the counter could not make sense of.
	foreign string
}

// The letters that ranks understand.
const accepted, yes, no, wanted, goodbye = "K", "Y", "N", "S", "B"

func tell(line net.Conn, letter string) {
	_ = line.SetWriteDeadline(time.Now().Add(time.Second))
	_, _ = line.Write([]byte(letter)) // a rank that is gone is noticed by its reader
}

func (c *collector) locked(do func()) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	do()
}

// serve reads one rank until it ends. If it ends badly the launcher will kill the others, so they are asked at once.
func (c *collector) serve(line net.Conn, reader *bufio.Reader) {
	tell(line, accepted)
	var m *member
	lines := bufio.NewScanner(reader)
	lines.Buffer(nil, largestSnapshot)
	for lines.Scan() {
		var latest snapshot
		if json.Unmarshal(lines.Bytes(), &latest) != nil || !latest.sound() {
			break
		}
		c.locked(func() { m = c.update(latest, line) })
		if latest.final() {
			break
		}
	}
	first := false
	c.locked(func() {
		if m == nil || m.line != line {
			return
		}
		m.gone = true
		if m.State != finished && m.world != nil {
			first, m.world.broken = !m.world.broken, true
		}
	})
	if first {
		c.refresh()
	}
	tell(line, goodbye)
}

// update takes in a rank's counts, unless later ones have come over another of its connections.
func (c *collector) update(latest snapshot, line net.Conn) *member {
	key := [2]string{latest.Host, latest.Process}
	m := c.known[key]
	switch {
	case m == nil:
		m = &member{snapshot: latest, line: line, heard: time.Now()}
		if c.known == nil {
			c.known = map[[2]string]*member{}
		}
		c.known[key] = m
		c.enrol(m)
	case m.final() || latest.Rank != m.Rank || latest.Ranks != m.Ranks:
	case latest.final() || latest.Seconds >= m.Seconds:
		m.snapshot, m.line, m.heard, m.gone = latest, line, time.Now(), false
	}
	return m
}

func (c *collector) members() (all []*member) {
	for _, w := range c.worlds {
		for _, m := range w.members {
			all = append(all, m)
		}
	}
	return all
}

func (c *collector) enrol(m *member) {
	if m.State == unknownABI {
		c.foreign = m.Library
		return
	}
	i := slices.IndexFunc(c.worlds, func(w *world) bool { return w.launch == m.Launch && w.ranks == m.Ranks && w.members[m.Rank] == nil })
	if i < 0 {
		i, c.worlds = len(c.worlds), append(c.worlds, &world{launch: m.Launch, ranks: m.Ranks, members: map[int]*member{}})
	}
	w := c.worlds[i]
	switch w.members[m.Rank], m.world = m, w; {
	case c.patience == 0:
	case w.verdict != "":
		tell(m.line, no)
	case !m.Barriers:
		w.decide(no)
	case len(w.members) == w.ranks:
		w.decide(yes)
	case w.deadline == nil:
		w.deadline = time.AfterFunc(c.patience, func() { c.locked(func() { w.decide(no) }) })
	}
}

// decide gives all of a world's ranks the same answer, once.
func (w *world) decide(verdict string) {
	if w.verdict != "" {
		return
	}
	w.verdict = verdict
	for _, m := range w.members {
		tell(m.line, verdict)
	}
}

// refresh asks the living ranks for their counts, and waits a moment for them.
func (c *collector) refresh() {
	asked := time.Now()
	var waiting []*member
	c.locked(func() {
		for _, w := range c.worlds {
			if c.patience > 0 {
				w.decide(no)
			}
		}
		waiting = slices.DeleteFunc(c.members(), func(m *member) bool { return m.gone })
		for _, m := range waiting {
			tell(m.line, wanted)
		}
	})
	for len(waiting) > 0 && time.Since(asked) < 500*time.Millisecond {
		time.Sleep(time.Millisecond)
		c.locked(func() {
			waiting = slices.DeleteFunc(waiting, func(m *member) bool { return m.gone || m.heard.After(asked) })
		})
	}
}
