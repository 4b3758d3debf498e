package conduct

import (
	"os"

	"commbench/harness/doctor"
	"commbench/harness/launch"
	"commbench/harness/output"
	"commbench/harness/site"
	"commbench/results"
)

// Doctor examines the site, and shows what it found.
func Doctor(where *site.Site, out *output.Output) error {
	if _, err := where.Library(); err != nil {
		return err
	}
	if err := out.Check(results.KindDoctor); err != nil {
		return err
	}
	ctx, stop := interruptible()
	defer stop()
	// If the library or the launcher cannot be found, that is a finding of the report.
	side, notFound := where.Side()
	supervisor := &launch.Supervisor{Sides: []*launch.Side{side}, Timeout: where.Timeout, Log: os.Stderr}
	defer supervisor.Close()
	return out.Show(doctor.Examine(ctx, supervisor, notFound, where.Placement().Hosts))
}
