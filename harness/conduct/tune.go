package conduct

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"slices"

	"commbench/harness/exit"
	"commbench/harness/launch"
	"commbench/harness/plan"
	"commbench/harness/session"
	"commbench/harness/tune"
	"commbench/harness/tune/dialect"
	"commbench/harness/tune/race"
	"commbench/harness/workload"
	"commbench/kernels/catalog"
	"commbench/results"
	"commbench/results/contests"
	"commbench/results/importer"
)

// A Tuning is what the user asks of tune.
type Tuning struct {
	// There are either Kernels, perhaps with Sizes, or a profile.
	Kernels     []*catalog.Kernel
	Sizes       []int64
	ProfilePath string
	Commutative bool
	// Folder is empty if no settings are to be written.
	Folder string
	Looks  []int
	// Application, if any, is timed with the settings and without.
	Application []string
}

// wanted returns what is to be tuned. A profile also says which library is, unless the user has.
func (m *Measurement) wanted(t Tuning) (wanted tune.Wanted, err error) {
	wanted.Placement = m.Site.Placement()
	if t.ProfilePath == "" {
		wanted.Targets, err = workload.Targets(t.Kernels, t.Sizes, wanted.Placement)
		return wanted, err
	}
	run, err := importer.Open(t.ProfilePath)
	if err != nil {
		return wanted, err
	}
	if run.Profile == nil {
		return wanted, fmt.Errorf("%s is no profile: 'commbench profile -o FILE' makes one", t.ProfilePath)
	}
	m.Site.PreferLibrary(run.Profile.Library.Path)
	return tune.FromProfile(run.Profile, wanted.Placement)
}

// Tune races the library's choices, writes the winners' settings, and reports.
func (m *Measurement) Tune(t Tuning) error {
	if launch.Placed() != nil {
		return errors.New("tune starts the ranks itself, many times. Run it by itself, not under a launcher")
	}
	wanted, err := m.wanted(t)
	if err != nil {
		return err
	}
	side, err := m.Site.Side()
	if err != nil {
		return err
	}
	side.Program = t.Application
	m.Sides = []*launch.Side{side}
	entries, err := m.enter(t, wanted)
	if err != nil {
		return err
	}
	folder, err := tune.OpenFolder(t.Folder, entries.Dialect, m.Output.Force)
	if err != nil {
		return err
	}
	defer folder.Close()

	m.Header.Tuning = &entries.Tuning
	m.Plan = race.Plan(entries.Layouts, rand.New(rand.NewPCG(rand.Uint64(), rand.Uint64())))
	m.starterOf = func(s *launch.Supervisor) session.Starter { return newTrials(s, folder) }
	m.deliver = func(run *results.Run) error {
		if t.Folder == "" || !run.Complete() {
			return nil
		}
		return folder.Write(run, entries.Library.Library)
	}
	return m.Run()
}

// enter asks the library what it has, and sets the contests up.
func (m *Measurement) enter(t Tuning, wanted tune.Wanted) (*tune.Entries, error) {
	entries := &tune.Entries{Commutative: t.Commutative}
	entries.Tuning = contests.Tuning{Folder: t.Folder, Looks: t.Looks, Untested: wanted.Untested}
	var err error
	entries.Library, err = describe(m.Sides[0])
	if err != nil {
		return nil, exit.AsUnfinished(err)
	}
	entries.Dialect, err = dialect.Of(entries.Library)
	if err != nil {
		return nil, err
	}
	if err := entries.Enter(wanted.Targets); err != nil || t.Application == nil {
		return entries, err
	}
	layout, err := workload.ApplicationLayout(wanted.Placement)
	if err != nil {
		return nil, err
	}
	entries.Tuning.Application = entries.Shape(layout)
	return entries, m.CheckApplication()
}

// describe asks a side's library about itself.
func describe(side *launch.Side) (d dialect.Description, err error) {
	ctx, stop := interruptible()
	defer stop()
	d.Family = side.Install.Family
	if d.Library, err = side.Probe(ctx); err != nil {
		return d, err
	}
	if d.Variables, err = side.Variables(ctx); err != nil {
		return d, err
	}
	d.Image, err = os.ReadFile(d.Library.Path)
	return d, err
}

// trials starts each launch with the rules of its trial in effect.
type trials struct {
	supervisor *launch.Supervisor
	folder     *tune.Folder
	// byDefault is the user's side, and tuned is a copy with a trial's variables.
	byDefault, tuned *launch.Side
	log              io.Writer
}

func newTrials(s *launch.Supervisor, folder *tune.Folder) *trials {
	t := &trials{supervisor: s, folder: folder, byDefault: s.Sides[0], tuned: new(*s.Sides[0]), log: s.Log}
	t.byDefault.Strict = true
	t.tuned.Strict = true
	s.Sides = []*launch.Side{t.byDefault, t.tuned}
	return t
}

// Start implements session.Starter.
func (t *trials) Start(ctx context.Context, l plan.Launch) (session.Job, []results.Record) {
	records := []results.Record{{Trial: l.Trial}}
	variables, reads, err := t.folder.Stage(l.Trial.Rules)
	if err != nil {
		// This is no fault of the rules, so it ends the run as an interruption does.
		fault := &results.Fault{Kind: results.FaultStopped, Message: "cannot write the rules: " + err.Error()}
		return nil, append(records, results.Record{Fault: fault})
	}
	l.Reads = reads
	t.supervisor.Log = t.log
	if l.Trial.HasRules() {
		l.Side = slices.Index(t.supervisor.Sides, t.tuned)
		t.tuned.Env = slices.Concat(t.byDefault.Env, variables)
		// Some rules are meant to fail, and the report says which of the others did.
		t.supervisor.Log = io.Discard
	}
	job, first := t.supervisor.Start(ctx, l)
	// The trial stands for its variables, whose paths are gone once the run ends.
	for _, record := range first {
		if record.Start != nil {
			record.Start.Settings = launch.Settings(t.byDefault.Env, t.byDefault.Install.Library)
		}
		if record.Timing != nil {
			record.Timing.Settings = ""
		}
	}
	return job, append(records, first...)
}
