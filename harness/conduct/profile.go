package conduct

import (
	"cmp"
	"errors"
	"os"

	"commbench/harness/exit"
	"commbench/harness/output"
	"commbench/harness/profile"
	"commbench/harness/reporting"
	"commbench/results"
)

// Profile runs the job's command, and shows its profile on standard error. Standard output is the command's own.
// The error always carries an exit code: the command's, or exit.Unfinished if only the profile failed.
func Profile(job *profile.Job, out *output.Output, options reporting.Options) (err error) {
	job.File, err = out.Open(results.KindProfile)
	if err != nil {
		return err
	}
	surviveClosedPipes()
	run, code, err := job.Run()
	if job.File != nil {
		err = errors.Join(err, job.File.Close())
	}
	if run != nil {
		err = errors.Join(err, showProfile(run, out, options))
	}
	if err != nil {
		code = cmp.Or(code, exit.Unfinished)
	}
	return exit.Error{Code: code, Cause: err}
}

// showProfile returns an error only if the report could not be shown. The report's outcome does not matter here.
func showProfile(run *results.Run, out *output.Output, options reporting.Options) error {
	r, err := reporting.Report(options, run)
	if err != nil {
		return err
	}
	out.To = os.Stderr
	return exit.Of(out.Show(r)).Cause
}
