// Package session is the loop at the centre: it asks the plan what is next, has it run, and files the records.
package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"time"

	"commbench/harness/plan"
	"commbench/results"
	"commbench/results/resultfile"
)

// A Starter starts launches.
type Starter interface {
	// Start returns the launch's first records, and no Job if the launch is over with them.
	Start(context.Context, plan.Launch) (Job, []results.Record)
}

// A Job is a launch whose ranks are up.
type Job interface {
	// Do returns a step's records. A job that is no longer alive has cleaned up after itself.
	Do(context.Context, plan.Step) (records []results.Record, alive bool)
	// Close ends a job that is still alive.
	Close(context.Context)
}

// A Session runs one plan.
type Session struct {
	Starter Starter
	// File, Switch and Progress may be nil.
	File   *resultfile.Writer
	Switch *SwitchCounters
	// Progress is called before each step, and with an empty step before each launch.
	Progress func(launch int, step plan.Step, done int)

	run *results.Run
	// rail is that of the launch under way, and launches counts those so far, on all rails.
	rail     string
	launches int
	// unsaved records wait until there is something worth saving, so that a run that cannot start replaces no file.
	unsaved []results.Record
	saving  bool
}

// Run carries out a plan. An error says that records could not be kept, and the run so far is returned with it.
func (s *Session) Run(ctx context.Context, header results.Header, p plan.Plan) (*results.Run, error) {
	s.run = &results.Run{}
	began := time.Now()
	header.Format = results.FormatVersion
	header.Started = began.UTC().Truncate(time.Second)
	err := s.add(0, 0, results.Record{Header: &header})
	for launch := range p(s.run) {
		err = errors.Join(err, s.runLaunch(ctx, launch))
		if err != nil || ctx.Err() != nil {
			break
		}
	}
	if err != nil {
		return s.run, err
	}
	return s.run, s.finish(ctx, began)
}

// finish records how the run ended.
func (s *Session) finish(ctx context.Context, began time.Time) error {
	var err error
	if ctx.Err() != nil {
		message := fmt.Sprintf("the run was cut short: %v. %s", context.Cause(ctx), s.whatIsKept())
		fault := &results.Fault{Kind: results.FaultStopped, Message: message}
		err = s.add(max(1, len(s.run.Launches)), 0, results.Record{Fault: fault})
	}
	endedByFault := s.run.Faults() != nil && !s.faultsAreFindings()
	complete := ctx.Err() == nil && !endedByFault && !s.run.SkippedAll()
	end := &results.End{Seconds: time.Since(began).Seconds(), Complete: complete}
	return errors.Join(err, s.add(0, 0, results.Record{End: end}))
}

func (s *Session) whatIsKept() string {
	if s.saving {
		return "What had finished is kept"
	}
	return "Nothing had been measured yet"
}

// faultsAreFindings reports whether the run looks for faults, and goes on past them, as an acceptance does.
func (s *Session) faultsAreFindings() bool { return s.run.Header.Kind == results.KindAccept }

func (s *Session) runLaunch(ctx context.Context, launch plan.Launch) error {
	s.rail = launch.Rail.Port
	defer func() { s.rail = "" }()
	s.launches++
	number := len(s.run.OnRail(s.rail).Launches) + 1
	s.show(plan.Step{}, 0)
	job, records := s.Starter.Start(ctx, launch)
	err := s.add(number, 0, records...)
	if job == nil {
		return err
	}
	alive := true
	if err == nil && launch.Steps != nil {
		alive, err = s.runSteps(ctx, job, number, launch.Steps)
	}
	if alive {
		job.Close(ctx)
	}
	return err
}

// runSteps runs steps until there are no more, the job ends, or records cannot be kept.
func (s *Session) runSteps(ctx context.Context, job Job, launch int, steps iter.Seq[plan.Step]) (alive bool, _ error) {
	// The steps that come as one share a number in the file.
	number, done := 0, 0
	for step := range steps {
		if step.Summary == nil {
			s.show(step, done)
		}
		number++
		done += 1 + len(step.Then)
		records, alive := s.runStep(ctx, job, step)
		attributeFaults(records, step)
		err := s.add(launch, number, records...)
		if err != nil || !alive {
			return alive, err
		}
	}
	return true, nil
}

func (s *Session) runStep(ctx context.Context, job Job, step plan.Step) (records []results.Record, alive bool) {
	if step.Skip != nil {
		return []results.Record{{Skip: step.Skip}}, true
	}
	if step.Summary != nil {
		return []results.Record{*step.Summary}, true
	}
	if step.Receive != nil {
		records, alive = job.Do(ctx, step)
		step.Receive(records)
		return slices.DeleteFunc(records, isReading), alive
	}
	s.Switch.before(ctx, step)
	records, alive = job.Do(ctx, step)
	s.Switch.attach(ctx, records)
	return records, alive
}

// attributeFaults says of each fault which form of a kernel it came in.
func attributeFaults(records []results.Record, step plan.Step) {
	for _, record := range records {
		if record.Fault != nil {
			record.Fault.Variant = cmp.Or(record.Fault.Variant, step.Variant)
		}
	}
}

func isReading(record results.Record) bool {
	return record.Measurement != nil || record.Integrity != nil
}

func (s *Session) show(step plan.Step, done int) {
	if s.Progress != nil {
		s.Progress(s.launches, step, done)
	}
}

// add numbers records by their launch and step, saves them, and adds them to the run.
func (s *Session) add(launch, step int, records ...results.Record) error {
	for i := range records {
		records[i].Launch = launch
		records[i].Step = step
		records[i].Rail = s.rail
		if fault := records[i].Fault; fault != nil {
			fault.At = time.Now().UTC()
		}
	}
	// Saving comes first, since the run merges a point into an earlier one.
	err := s.save(records)
	for _, record := range records {
		err = errors.Join(err, s.run.Add(record))
	}
	return err
}

func (s *Session) save(records []results.Record) error {
	s.unsaved = append(s.unsaved, records...)
	s.saving = s.saving || slices.ContainsFunc(records, s.isWorthSaving)
	if !s.saving {
		return nil
	}
	unsaved := s.unsaved
	s.unsaved = nil
	if s.File == nil {
		return nil
	}
	return s.File.Write(unsaved...)
}

// isWorthSaving reports whether a record shows that the run has started, or has found something.
func (s *Session) isWorthSaving(record results.Record) bool {
	if record.Start != nil || record.Timing != nil {
		return true
	}
	namesDeadHosts := record.Fault != nil && record.Fault.Kind == results.FaultDeadHosts
	return s.faultsAreFindings() && (record.Contact != nil || namesDeadHosts)
}
