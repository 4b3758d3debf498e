// Package session is the loop at the centre: it asks the plan what is next, has it run, and files the records.
package session

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"commbench/harness/plan"
	"commbench/results"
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
	Close(context.Context)
}

// A Session runs one plan.
type Session struct {
	Starter Starter
	// File, Switch and Progress may be nil.
	File     *results.Writer
	Switch   *SwitchCounters
	Progress func(launch int, step plan.Step, done int)

	run *results.Run
	// unsaved records wait until there is something worth saving, so that a run that cannot start replaces no file.
	unsaved []results.Record
	saving  bool
}

// Run carries out a plan. It returns the records so far even with an error, which is that they could not be kept.
func (s *Session) Run(ctx context.Context, header results.Header, p plan.Plan) (*results.Run, error) {
	s.run = &results.Run{}
	began := time.Now()
	header.Format, header.Started = results.FormatVersion, began.UTC().Truncate(time.Second)
	err := s.add(0, 0, results.Record{Header: &header})
	for launch := range p(s.run) {
		if err = errors.Join(err, s.launch(ctx, launch)); err != nil || ctx.Err() != nil {
			break
		}
	}
	if err != nil {
		return s.run, err
	}
	if ctx.Err() != nil {
		fault := &results.Fault{Kind: results.FaultStopped, Message: fmt.Sprintf("the run was cut short: %v. What had finished is kept", context.Cause(ctx))}
		err = s.add(max(1, len(s.run.Launches)), 0, results.Record{Fault: fault})
	}
	// An acceptance goes on past faults: they are its findings.
	complete := ctx.Err() == nil && (header.Kind == results.KindAccept || s.run.Last().Faults == nil)
	return s.run, errors.Join(err, s.add(0, 0, results.Record{End: &results.End{Seconds: time.Since(began).Seconds(), Complete: complete}}))
}

func (s *Session) launch(ctx context.Context, launch plan.Launch) error {
	number := len(s.run.Launches) + 1
	s.show(number, plan.Step{}, 0)
	job, records := s.Starter.Start(ctx, launch)
	err := s.add(number, 0, records...)
	if job == nil {
		return err
	}
	if err == nil && launch.Steps != nil {
		done := 0
		for step := range launch.Steps {
			s.show(number, step, done)
			done++
			records, alive := []results.Record{{Skip: step.Skip}}, true
			if step.Skip == nil {
				s.Switch.before(ctx, step)
				records, alive = job.Do(ctx, step)
				s.Switch.attach(ctx, records)
			}
			if err = s.add(number, done, records...); !alive {
				return err
			} else if err != nil {
				break
			}
		}
	}
	job.Close(ctx)
	return err
}

func (s *Session) show(launch int, step plan.Step, done int) {
	if s.Progress != nil {
		s.Progress(launch, step, done)
	}
}

func (s *Session) add(launch, step int, records ...results.Record) (err error) {
	for i := range records {
		records[i].Launch, records[i].Step = launch, step
	}
	s.saving = s.saving || slices.ContainsFunc(records, func(r results.Record) bool {
		finding := r.Contact != nil || r.Fault != nil && r.Fault.Kind == results.FaultDeadHosts
		return r.Start != nil || r.Timing != nil || finding && s.run.Header.Kind == results.KindAccept
	})
	// Saving comes first, since the run merges a point into an earlier one.
	if s.unsaved = append(s.unsaved, records...); s.saving {
		if s.File != nil {
			err = s.File.Write(s.unsaved...)
		}
		s.unsaved = nil
	}
	for _, record := range records {
		err = errors.Join(err, s.run.Add(record))
	}
	return err
}

// GCPercent is the collector's setting for a process that holds a Run. A large one is columns of plain numbers,
// which are cheap to mark, and would take twice their size under Go's default.
const GCPercent = 40
