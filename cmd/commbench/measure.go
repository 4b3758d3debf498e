package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"syscall"
	"time"

	"commbench/harness/host"
	"commbench/harness/launch"
	"commbench/harness/plan"
	"commbench/harness/rank"
	"commbench/harness/reporting"
	"commbench/harness/session"
	"commbench/harness/wire"
	"commbench/results"
	"commbench/results/words"
)

var began = time.Now()

func elapsed() time.Duration { return time.Since(began) }

// interruptible returns a context that a signal ends. Under nohup, a hang-up does not.
func interruptible() (context.Context, context.CancelFunc) {
	ending := []os.Signal{syscall.SIGINT, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) {
		ending = append(ending, syscall.SIGHUP)
	}
	return signal.NotifyContext(context.Background(), ending...)
}

// outliveReaders makes a write to a closed pipe fail, where it would have ended the process and lost the run.
func outliveReaders() { signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) }

// A measurement is a plan with all that it takes to carry it out and report on it.
type measurement struct {
	*site
	*output
	header results.Header
	plan   plan.Plan
	// sides is nil outside a comparison.
	sides []*launch.Side
	// contact is for ranks that the user's own launcher started.
	contact plan.Contact
	// deadline, unless zero, cuts the run short.
	deadline time.Duration
	// applicationLimit, unless zero, is how long one run of a compared application may take.
	applicationLimit time.Duration
}

// run measures as the supervisor, or as one of the ranks.
func (m *measurement) run() error {
	outliveReaders()
	if placed := launch.Placed(); placed != nil {
		return m.runAsRank(placed)
	}
	if m.sides == nil {
		mpi, err := m.oneMPI()
		if err != nil {
			return err
		}
		side, err := m.side(mpi, "", nil)
		if err != nil {
			return err
		}
		m.sides = []*launch.Side{side}
	}
	progress := &progress{width: width(os.Stderr), launches: m.header.Kind != results.KindCurves && m.header.Kind != results.KindAllPairs}
	supervisor := &launch.Supervisor{
		Sides: m.sides, Timeout: m.timeout, ApplicationLimit: m.applicationLimit, Log: progress,
	}
	defer supervisor.Close()
	debug.SetGCPercent(session.GCPercent)
	return m.conduct(&session.Session{Starter: supervisor, Progress: progress.show}, progress.clear)
}

// conduct runs the session, calls done, and reports.
func (m *measurement) conduct(s *session.Session, done func()) (err error) {
	ctx, stop := interruptible()
	defer stop()
	if m.deadline > 0 {
		ctx, stop = context.WithDeadlineCause(ctx, began.Add(m.deadline), errors.New("the time limit was reached"))
		defer stop()
	}
	if m.countersCommand != "" {
		s.Switch = &session.SwitchCounters{Command: m.countersCommand, Timeout: m.timeout, Log: os.Stderr}
		if err := s.Switch.Begin(ctx); err != nil {
			return err
		}
	}
	if s.File, err = m.open(m.header.Kind); err != nil {
		return err
	}
	run, unsaved := s.Run(ctx, m.header, m.plan)
	done()
	if s.File != nil {
		unsaved = errors.Join(unsaved, s.File.Close())
	}
	if first := run.Last(); len(run.Launches) == 1 && first.Start == nil && first.Timing == nil && first.Faults != nil &&
		first.Faults[0].Kind != results.FaultCorruption && m.header.Kind != results.KindAccept {
		return unfinished(first.Faults[0])
	}
	report, err := reporting.Report(reporting.Options{}, run)
	if err != nil {
		return err
	}
	shown := m.show(report)
	return cmp.Or(unfinished(unsaved), shown)
}

// runAsRank serves on the main thread. Rank 0 also conducts the session, between measurements.
func (m *measurement) runAsRank(placed *launch.Placement) error {
	mpi, err := m.oneMPI()
	switch {
	case err != nil || variables(m.env) != nil:
		return cmp.Or(err, variables(m.env))
	case m.hosts != nil || m.hostfile != nil || m.launcher != nil || m.launcherArgs != nil:
		return errors.New("a launcher has already placed these ranks: leave out --hosts, --hostfile and --launcher, or start commbench by itself")
	case placed.Ranks < 2:
		return unfinished(errors.New("it was started as one rank, and needs at least 2: ask the launcher for more (-n 2), or start commbench by itself"))
	}
	install, err := placed.Install(mpi)
	if err != nil {
		return locating(err)
	}
	config := wire.Config{Library: install.Library, Env: slices.Concat(install.Env, m.env), Ranks: placed.Ranks, Timeout: m.timeout, Contact: m.contact, Unsupervised: true}
	if err := rank.Prepare(config); err != nil {
		return unfinished(err)
	}
	// A library that crashes for want of room there leaves nobody to say so afterwards.
	if free := host.FreeShm(); placed.Rank == 0 && free != nil && *free < launch.TinyShm {
		fmt.Fprintln(os.Stderr, "commbench:", launch.ShmAdvice(host.Name(), *free))
	}
	if m.to, err = rank.KeepStdout(); err != nil {
		return unfinished(err)
	}
	inside := session.NewInside(config, func(start *results.Start) {
		start.Launcher, start.Settings = "started by "+cmp.Or(placed.Daemon, string(placed.Kind)), launch.Settings(m.env, install.Library)
	})
	outcome := make(chan error, 1)
	go func() {
		var err error
		if placed.Rank == 0 {
			if err = m.conduct(&session.Session{Starter: inside}, func() { debug.SetGCPercent(session.GCPercent) }); !inside.Release() {
				os.Exit(explain(err))
			}
		} else {
			select {
			case <-inside.Ended():
			case trouble := <-inside.Troubles():
				time.Sleep(m.timeout/2 + 2*time.Second) // rank 0 has the rows, and goes first if it can
				os.Exit(explain(unfinished(trouble)))
			}
		}
		outcome <- err
		time.Sleep(m.timeout) // all has been reported, and a library may hang in MPI_Finalize
		os.Exit(explain(err))
	}()
	if err := rank.Serve(config, placed.Rank, inside); err != nil && placed.Rank == 0 {
		inside.Report(rank.GivingUp(placed.Rank, err))
		select {}
	} else if errors.Is(err, rank.ErrDamaged) {
		return exit{exitFailed, err}
	} else if err != nil {
		return unfinished(err)
	}
	return <-outcome
}

// A progress is one line on a terminal. It is drawn between steps, so that no thread wakes during one.
type progress struct {
	width    int
	launches bool
	drawn    bool
}

func (p *progress) show(launch int, step plan.Step, done int) {
	if p.width <= 0 {
		return
	}
	line := "starting ranks"
	if step.Kernel != "" {
		line = fmt.Sprintf("%s %s at %s, step %d", step.Purpose, step.Kernel, words.Size(step.Bytes).Text(), done+1)
	}
	if done < step.Planned {
		line += fmt.Sprintf(" of %d", step.Planned)
	}
	if p.launches || launch > 1 {
		line = fmt.Sprintf("launch %d: %s", launch, line)
	}
	fmt.Fprintf(os.Stderr, "\r\x1b[K%.*s", p.width-1, fmt.Sprintf("[%s] %s", elapsed().Round(time.Second), line))
	p.drawn = true
}

func (p *progress) clear() {
	if p.drawn {
		fmt.Fprint(os.Stderr, "\r\x1b[K")
	}
	p.drawn = false
}

// Write passes a library's own output on.
func (p *progress) Write(text []byte) (int, error) {
	p.clear()
	return os.Stderr.Write(text)
}
