package curves

import (
	"fmt"
	"strings"

	"commbench/harness/notation"
	"commbench/results"
	"commbench/results/report"
	"commbench/results/words"
)

// slowPathFindings says each thing once, however many curves show it.
func slowPathFindings(paths []slowPath) (findings []report.Finding) {
	told := map[string]bool{}
	for _, path := range paths {
		finding := path.finding()
		if !told[finding.Message] {
			findings = append(findings, finding)
		}
		told[finding.Message] = true
	}
	return findings
}

func (p slowPath) finding() report.Finding {
	if p.unusedRDMA == "" {
		message := fmt.Sprintf("ranks within a host talk %s, where shared memory would be faster.", p.carrier.Phrase())
		return transportFinding(message, sharedMemoryRemedy(p.host))
	}
	message := fmt.Sprintf("the bytes went %s while the RDMA port %s is active: the library has fallen back to TCP.",
		p.carrier.Phrase(), p.unusedRDMA)
	remedy := "Check that the library was built for this fabric. " +
		"Then check its transport settings, and the locked-memory limit."
	return transportFinding(message, remedy)
}

func transportFinding(message, remedy string) report.Finding {
	return report.Finding{Kind: report.Transport, Severity: report.SeverityWarn, Message: message, Next: remedy}
}

// sharedMemoryRemedy says why a host's library did without shared memory, as far as the host's facts show.
func sharedMemoryRemedy(host results.Host) string {
	library := host.Library
	switch {
	case library.Device == "ch3:sock":
		return "MPICH's ch3:sock has no shared-memory transport: use a build with ch3:nemesis or ch4."
	case host.FreeShm != nil && *host.FreeShm < results.SmallShm:
		return fmt.Sprintf("/dev/shm on %s has only %s free, which is the likely cause: %s needs room there. "+
			"Enlarge it; a container takes --shm-size.", host.Name, words.Volume(*host.FreeShm), library.Version)
	case library.IsOpenMPI():
		return "Check that Open MPI's btl setting allows vader or sm, and that UCX_TLS, if it is set, includes sm."
	case strings.HasPrefix(library.Version, "Intel"):
		return "Check that I_MPI_FABRICS includes shm, and that I_MPI_SHM is not off."
	}
	return fmt.Sprintf("Check the settings that turn %s's shared memory off, such as MPIR_CVAR_NOLOCAL and UCX_TLS.",
		library.Version)
}

func forbiddenSingleCopyFinding(host results.Host) report.Finding {
	message := host.Name + " forbids process_vm_readv, " +
		"so large messages within it may be copied twice and be slower than they could be."
	return transportFinding(message, singleCopyRemedy(host.Library))
}

func failedSingleCopyFinding(library results.Library, errors int) report.Finding {
	message := library.Version + " could not copy between ranks with process_vm_readv, " +
		"and fell back to a slower way. Large messages within a host were timed with that slower way."
	finding := transportFinding(message, singleCopyRemedy(library))
	finding.Evidence = []string{"it printed " + words.Count(errors, "error")}
	return finding
}

func singleCopyRemedy(library results.Library) string {
	remedy := "Allow the call; a container takes --cap-add SYS_PTRACE."
	switch {
	case strings.HasPrefix(library.Version, "Open MPI v4"):
		remedy += " Or stop Open MPI trying it, with OMPI_MCA_btl_vader_single_copy_mechanism=none."
	case strings.HasPrefix(library.Version, "Open MPI v5"):
		remedy += " Or stop Open MPI trying it, with OMPI_MCA_smsc=^cma."
	}
	return remedy
}

func otherComplaintsFinding(lines int) report.Finding {
	return report.Finding{
		Kind:     report.Disturbance,
		Severity: report.SeverityWarn,
		Message:  "the library or its launcher printed " + words.Count(lines, "line") + " of errors or warnings.",
		Next:     "Read them on the run's standard error: the library may have fallen back to a slower transport.",
	}
}

func (s *coreSharing) finding() report.Finding {
	hosts := notation.Compress(s.hosts)
	return report.Finding{
		Kind:     report.SharedCore,
		Severity: report.SeverityWarn,
		Message:  fmt.Sprintf("ranks share a core on %s, so their times include waiting for the processor.", hosts),
		Evidence: []string{"on the same core: " + words.NameRanks(s.example, s.start.RankHosts())},
		Next:     "Run fewer ranks a host, or give each a core of its own.",
	}
}

func (s threadShortage) finding() report.Finding {
	return report.Finding{
		Kind:     report.SharedCore,
		Severity: report.SeverityWarn,
		Message: fmt.Sprintf("%d threads share %s on %s, so they took turns and did not all run at once.",
			s.threads, words.Count(s.host.Cores, "core"), s.host.Name),
		Next: "Give fewer --threads, or give each rank a core for each of its threads.",
	}
}
