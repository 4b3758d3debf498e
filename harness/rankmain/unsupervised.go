package rankmain

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"commbench/harness/exit"
	"commbench/harness/host"
	"commbench/harness/launch"
	"commbench/harness/plan"
	"commbench/harness/rank"
	"commbench/harness/rank/relay"
	"commbench/harness/session"
	"commbench/harness/site"
	"commbench/harness/wire"
	"commbench/kernels/catalog"
	"commbench/results"
)

// reportingTime is how long rank 0 gets to print its report, once it has noticed that the run is broken.
const reportingTime = 2 * time.Second

var (
	errAlreadyPlaced = errors.New("a launcher has already placed these ranks. " +
		"Leave out --hosts, --hostfile, --launcher and --launcher-args, or start commbench by itself")
	errOneRank = errors.New("the launcher started one rank, and a run needs at least 2. " +
		"Ask the launcher for more, as with -n 2, or start commbench by itself")
)

// A Lead runs the session on the ranks, prints the report on stdout, and returns the run's outcome.
type Lead func(ranks session.Starter, stdout *os.File) error

// An unsupervised rank has no process outside MPI to watch it. Its main thread serves, and may hang in the library.
// A goroutine therefore waits for the run's outcome, and ends the process if the main thread does not.
type unsupervised struct {
	number int
	config wire.Config
	inside *session.Inside
	// outcome carries the run's outcome from that goroutine to the main thread.
	outcome chan error
}

// Unsupervised serves as one of the ranks that the user's own launcher started.
// Rank 0 also calls lead, whose session runs between the measurements.
func Unsupervised(
	placed *launch.Placement, where *site.Site, contact plan.Contact, support catalog.Support, lead Lead,
) error {
	config, err := configure(placed, where, contact)
	if err != nil {
		return err
	}
	config.Support = support
	if err := prepare(config); err != nil {
		return exit.AsUnfinished(err)
	}
	if placed.Rank == 0 {
		warnOfTinySharedMemory()
	}
	stdout, err := keepStdout()
	if err != nil {
		return exit.AsUnfinished(err)
	}

	describe := func(start *results.Start) {
		start.Launcher = "started by " + cmp.Or(placed.Daemon, string(placed.Kind))
		start.Settings = launch.Settings(where.Env, config.Library)
	}
	u := &unsupervised{
		number:  placed.Rank,
		config:  config,
		inside:  session.NewInside(config, describe),
		outcome: make(chan error, 1),
	}
	if u.number == 0 {
		go u.lead(lead, stdout)
	} else {
		go u.follow()
	}
	return u.serve()
}

// configure checks that the user's choices make sense under a launcher, and finds the library.
func configure(placed *launch.Placement, where *site.Site, contact plan.Contact) (wire.Config, error) {
	library, err := where.Library()
	if err != nil {
		return wire.Config{}, err
	}
	if err := site.CheckVariables(where.Env); err != nil {
		return wire.Config{}, err
	}
	if where.ChoosesHostsOrLauncher() {
		return wire.Config{}, errAlreadyPlaced
	}
	if placed.Ranks == 1 {
		return wire.Config{}, exit.AsUnfinished(errOneRank)
	}
	install, err := placed.Install(library)
	if err != nil {
		return wire.Config{}, site.LocateError(err)
	}
	return wire.Config{
		Library:      install.Library,
		Env:          slices.Concat(install.Env, where.Env),
		Ranks:        placed.Ranks,
		Timeout:      where.Timeout,
		Contact:      contact,
		Unsupervised: true,
	}, nil
}

// warnOfTinySharedMemory speaks beforehand, because a library that crashes for lack of room leaves nobody to explain.
func warnOfTinySharedMemory() {
	if free := host.FreeShm(); free != nil && *free < launch.TinyShm {
		fmt.Fprintln(os.Stderr, "commbench:", launch.ShmAdvice(host.Name(), *free))
	}
}

// serve runs the rank's steps on the main thread, and returns the run's outcome after MPI_Finalize.
func (u *unsupervised) serve() error {
	err := rank.Serve(u.config, u.number, u.inside)
	switch {
	case err == nil:
		return <-u.outcome
	case u.number == 0:
		// The session reports the error with the rows that it has, and then ends the process.
		u.inside.Report(rank.GivingUp(u.number, err))
		select {}
	case errors.Is(err, relay.ErrDamaged):
		return exit.Error{Code: exit.Failed, Cause: err}
	}
	return exit.AsUnfinished(err)
}

// lead runs the session on rank 0, and then lets all the ranks go.
func (u *unsupervised) lead(lead Lead, stdout *os.File) {
	outcome := lead(u.inside, stdout)
	ranksCanFinish := u.inside.Release()
	if !ranksCanFinish {
		exit.Now(outcome)
	}
	u.finish(outcome)
}

// follow waits, on the other ranks, until the run has ended or this rank's watchdog has found a fault.
func (u *unsupervised) follow() {
	select {
	case <-u.inside.Ended():
		u.finish(nil)
	case fault := <-u.inside.Troubles():
		// A launcher ends all ranks when one exits. Rank 0 has the rows, so it gets time to notice and to print them.
		time.Sleep(u.config.Timeout/2 + reportingTime)
		exit.Now(exit.AsUnfinished(fault))
	}
}

// finish hands the outcome to the main thread. Everything has been reported by now,
// so if the library hangs in MPI_Finalize, finish ends the process with the same outcome.
func (u *unsupervised) finish(outcome error) {
	u.outcome <- outcome
	time.Sleep(u.config.Timeout)
	exit.Now(outcome)
}
