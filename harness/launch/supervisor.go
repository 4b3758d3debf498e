package launch

import (
	"context"
	"io"
	"time"

	"commbench/harness/plan"
	"commbench/harness/session"
	"commbench/harness/transfer"
	"commbench/results"
)

// thisBinary is the running program, even if its file has since been replaced or removed.
const thisBinary = "/proc/self/exe"

// A Supervisor starts the launches of one run.
type Supervisor struct {
	Sides []*Side
	// Timeout is how long ranks may make no progress.
	Timeout time.Duration
	// ApplicationLimit, unless zero, is how long one run of an application may take.
	ApplicationLimit time.Duration
	// Log takes what launchers and libraries print.
	Log io.Writer

	// binaryServer offers this binary, once a host has turned out to lack it.
	binaryServer *transfer.Server
	// userNames maps what hosts call themselves to what the user calls them.
	userNames map[string]string
	// longest has each side's longest run of its application so far.
	longest map[*Side]time.Duration
}

// Close releases what the supervisor holds.
func (s *Supervisor) Close() {
	if s.binaryServer != nil {
		_ = s.binaryServer.Close()
	}
}

// Start implements session.Starter.
func (s *Supervisor) Start(ctx context.Context, launch plan.Launch) (session.Job, []results.Record) {
	side := s.Sides[launch.Side]
	if launch.Application {
		return nil, s.timeApplication(ctx, side, launch.Layout)
	}
	j, err := s.startJob(side, launch)
	if err != nil {
		return nil, faultRecords(cannotLaunch(err))
	}
	records, alive := j.await(ctx)
	if alive {
		s.describe(ctx, records[0].Start, side, launch.Layout)
		return j, records
	}
	if j.hostsWithoutBinary() == nil || s.binaryServer != nil {
		return nil, records
	}
	// The launch is made once more, and this time the hosts that lack the binary fetch it.
	s.binaryServer, err = transfer.Open(thisBinary, nil)
	if err != nil {
		return nil, faultRecords(cannotLaunch(err))
	}
	return s.Start(ctx, launch)
}

// describe adds to a Start what the ranks cannot know.
func (s *Supervisor) describe(ctx context.Context, start *results.Start, side *Side, layout plan.Layout) {
	start.Side = side.Label
	start.Launcher = side.Launcher()
	start.Settings = Settings(side.Env, side.Install.Library)
	var reported []string
	for _, host := range start.Hosts {
		reported = append(reported, host.Name)
	}
	for i, name := range s.rename(ctx, side, layout.Hosts, reported) {
		start.Hosts[i].Name = name
	}
}

func faultRecords(fault *results.Fault) []results.Record { return []results.Record{{Fault: fault}} }
