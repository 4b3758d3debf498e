// Package profile runs an application with the counter in its ranks, and collects their counts outside MPI.
package profile

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"commbench/harness/transfer"
	"commbench/mpibind/counter"
	"commbench/results"
)

// A Mode is how much the counter does.
type Mode string

// The modes, as the counter knows them.
const (
	CountsOnly Mode = "counts"
	Timed      Mode = "timed"
	Synced     Mode = "synced"
)

// A Job is one profiled command.
type Job struct {
	Command []string
	Mode    Mode
	Header  results.Header
	// File may be nil.
	File *results.Writer

	injection injection
	collector collector
	began     time.Time
}

// syncPatience is how long ranks wait for the last of them to prove that it has the counter.
const syncPatience = 10 * time.Second

// Run runs the command to its end, and returns its exit code whatever else went wrong. The run is nil if nothing was counted.
func (j *Job) Run() (run *results.Run, code int, _ error) {
	var folders scratch
	defer folders.remove()
	line, err := j.prepare(&folders)
	if err != nil {
		return nil, 0, err
	}
	defer line.Close()
	words, env, err := j.injection.command(j.Command, line.Token)
	if err != nil {
		return nil, 0, err
	}
	command := exec.Command(words[0], words[1:]...)
	command.Stdin, command.Stdout, command.Stderr, command.Env = os.Stdin, os.Stdout, os.Stderr, env
	if code, err = j.supervise(command); err != nil {
		return nil, code, err
	}
	j.collector.refresh()
	line.Drain()
	if run, err = j.save(&code); run == nil {
		err = j.whyNothing(code)
	}
	return run, code, err
}

// prepare proves the result file and the counter, since finding either unusable afterwards would lose the whole run.
func (j *Job) prepare(folders *scratch) (*transfer.Ferry, error) {
	if j.File != nil {
		if err := j.File.Prove(); err != nil {
			return nil, err
		}
	}
	in := &j.injection
	folder, err := folders.first(append([]string{counter.Cache()}, temporaryPlaces()...)...)
	if err != nil {
		return nil, err
	}
	in.Unwrapped, in.TokenFile = filepath.Join(folder, "unwrapped"), filepath.Join(folder, "token")
	if in.Counter, err = counter.Find(folders.each); err != nil {
		return nil, err
	}
	if j.Mode == Synced {
		j.collector.patience = syncPatience
	}
	line, err := transfer.Open(in.Counter, j.collector.serve)
	if err != nil {
		return nil, err
	}
	in.Settings, in.Fetch = fmt.Sprint(j.Mode, " ", line.Port, " ", strings.Join(line.Addresses, " ")), line.Script()
	// These two only serve unusual launchers, so a full disk need not stop the run.
	_ = os.Mkdir(in.Unwrapped, 0o700)
	_ = os.WriteFile(in.TokenFile, []byte(line.Token+"\n"), 0o600)
	return line, nil
}

// supervise passes signals on. It saves the counts before each, and now and then, since a kill gives no warning.
func (j *Job) supervise(command *exec.Cmd) (int, error) {
	signals := make(chan os.Signal, 16)
	for _, s := range passedOn {
		if !signal.Ignored(s) {
			signal.Notify(signals, s)
		}
	}
	others := newBystander()
	defer func() { others.dismiss() }()
	j.began = time.Now()
	switch err := command.Start(); {
	case errors.Is(err, unix.ENOENT):
		return 0, fmt.Errorf("%s is there, but its interpreter is not: check its #! line, and that its lines end without a carriage return", command.Path)
	case errors.Is(err, unix.ENOEXEC):
		return 0, fmt.Errorf("%s is no program for this machine: a script needs a first line such as #!/bin/sh", command.Path)
	case err != nil:
		return 0, err
	}
	ended := make(chan error, 1)
	go func() { ended <- command.Wait() }()
	for {
		select {
		case s := <-signals:
			j.collector.refresh()
			if others.wasSignalled() {
				others = newBystander()
			} else {
				_ = command.Process.Signal(s) // it may have just ended
			}
		case <-time.After(min(time.Second+time.Since(j.began)/10, 5*time.Minute)):
		case <-ended:
			status, _ := command.ProcessState.Sys().(syscall.WaitStatus)
			if status.Signaled() {
				return 128 + int(status.Signal()), nil
			}
			return status.ExitStatus(), nil
		}
		_, _ = j.save(nil) // the last save reports a lasting failure
	}
}

// save replaces the file's content with the counts so far. code is nil while the command runs.
func (j *Job) save(code *int) (*results.Run, error) {
	p := j.collector.profile(j.injection.unwrapped())
	if p == nil {
		return nil, nil
	}
	header := j.Header
	header.Format, header.Started, p.Timed = results.FormatVersion, j.began.UTC().Truncate(time.Second), j.Mode != CountsOnly
	run, records := &results.Run{Header: header, Profile: p}, []results.Record{{Header: &header}, {Profile: p}}
	for i := range p.Seen {
		records = append(records, results.Record{Rank: &p.Seen[i]})
	}
	if code != nil {
		p.ExitCode, run.End = *code, &results.End{Seconds: time.Since(j.began).Seconds(), Complete: p.Partial == ""}
		records = append(records, results.Record{End: run.End})
	} else if p.Partial == "" {
		p.Partial = "the command had not ended"
	}
	if j.File == nil {
		return run, nil
	}
	return run, j.File.Replace(code != nil, records...)
}

func (j *Job) whyNothing(code int) error {
	const nothing = "no MPI rank was seen, so nothing was counted: "
	switch {
	case j.collector.foreign != "":
		return fmt.Errorf(nothing+"%s has an ABI that the counter does not know", j.collector.foreign)
	case code == 0 && j.injection.unwrapped() != nil:
		return errors.New(nothing + hiddenProgram + ". Name the program on the launcher's command line, with its options as --name=value")
	case code != 0:
		return fmt.Errorf(nothing+"the command ended with status %d before any rank got through MPI_Init", code)
	}
	return errors.New(nothing + "the command never called MPI_Init through a shared library (is it an MPI program, and linked dynamically?), " +
		"or its ranks could not open a TCP connection back to this host")
}
