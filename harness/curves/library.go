package curves

import (
	"fmt"
	"slices"
	"strings"

	"commbench/results"
	"commbench/results/report"
	"commbench/results/words"
)

// sharedMemoryRemedy says why a host's library did without shared memory, as far as the host's facts show.
func sharedMemoryRemedy(host results.Host) string {
	library := host.Library
	switch {
	case library.Device == "ch3:sock":
		return "MPICH's ch3:sock has no shared-memory transport: use a build with ch3:nemesis or ch4."
	case host.FreeShm != nil && *host.FreeShm < results.SmallShm:
		return fmt.Sprintf("/dev/shm on %s has only %s free, which is the likely cause: %s needs room there. "+
			"Enlarge it; a container takes --shm-size.", host.Name, words.Volume(*host.FreeShm), library.Version)
	case strings.HasPrefix(library.Version, "Open MPI"):
		return "Check that Open MPI's btl setting allows vader or sm, and that UCX_TLS, if it is set, includes sm."
	case strings.HasPrefix(library.Version, "Intel"):
		return "Check that I_MPI_FABRICS includes shm, and that I_MPI_SHM is not off."
	}
	return fmt.Sprintf("Check the settings that turn %s's shared memory off, such as MPIR_CVAR_NOLOCAL and UCX_TLS.",
		library.Version)
}

// singleCopyFrom is the smallest message that libraries copy straight from one rank to another.
const singleCopyFrom = 4 << 10

// crossMemory reports large messages within a host that forbids process_vm_readv, unless the library said so itself.
func crossMemory(curves []*Curve, run *results.Run) []report.Finding {
	if complaintLines(run, results.ComplaintCrossMemory) > 0 {
		return nil
	}
	for _, c := range curves {
		host := c.start.Hosts[c.start.HostOf[c.team[0]]]
		if host.NoCrossMemory && c.PPN > 1 && c.Sizes[len(c.Sizes)-1].Bytes >= singleCopyFrom {
			return []report.Finding{{
				Kind: report.Transport, Severity: report.SeverityWarn, Next: crossMemoryRemedy(host.Library),
				Message: fmt.Sprintf("%s forbids process_vm_readv, so large messages within it may be copied twice "+
					"and be slower than they could be.", host.Name),
			}}
		}
	}
	return nil
}

func crossMemoryRemedy(library results.Library) string {
	remedy := "Allow the call; a container takes --cap-add SYS_PTRACE."
	switch {
	case strings.HasPrefix(library.Version, "Open MPI v4"):
		remedy += " Or stop Open MPI trying it, with OMPI_MCA_btl_vader_single_copy_mechanism=none."
	case strings.HasPrefix(library.Version, "Open MPI v5"):
		remedy += " Or stop Open MPI trying it, with OMPI_MCA_smsc=^cma."
	}
	return remedy
}

func complaintLines(run *results.Run, kind results.ComplaintKind) (lines int) {
	for _, launch := range run.Launches {
		lines += launch.Complaints[kind]
	}
	return lines
}

// Complaints reports the errors and warnings that the library printed while it went on working.
func Complaints(run *results.Run) (findings []report.Finding) {
	started := slices.IndexFunc(run.Launches, func(launch *results.Launch) bool {
		return launch.Start != nil && launch.Complaints[results.ComplaintCrossMemory] > 0
	})
	if started >= 0 {
		library := run.Launches[started].Start.Hosts[0].Library
		findings = append(findings, report.Finding{
			Kind: report.Transport, Severity: report.SeverityWarn, Next: crossMemoryRemedy(library),
			Message: fmt.Sprintf("%s could not copy between ranks with process_vm_readv, and fell back to a slower way. "+
				"The times of large messages within a host are those of that way.", library.Version),
			Evidence: []string{"it printed " + words.Count(complaintLines(run, results.ComplaintCrossMemory), "error")},
		})
	}
	if lines := complaintLines(run, results.ComplaintOther); lines > 0 {
		findings = append(findings, report.Finding{
			Kind: report.Disturbance, Severity: report.SeverityWarn,
			Message: fmt.Sprintf("the library or its launcher printed %s of errors or warnings.", words.Count(lines, "line")),
			Next:    "Read them on the run's standard error: the library may have fallen back to a slower transport.",
		})
	}
	return findings
}
