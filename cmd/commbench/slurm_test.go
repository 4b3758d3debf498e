package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"commbench/cmd/commbench/testbed"
)

const shortPingPong = " commbench pingpong --sizes 8 --reps 5 --format csv"

// A slurmLab is a lab with one release of Slurm.
type slurmLab struct {
	*testbed.Lab
	// release is its name for vcluster.
	release string
}

// eachSlurm runs a subtest on Debian 12's Slurm 22.05, and another on Slurm 24.11.
func eachSlurm(t *testing.T, test func(t *testing.T, lab slurmLab)) {
	for _, release := range []string{"system", "24.11"} {
		t.Run(release, func(t *testing.T) {
			testbed.NeedProgram(t, "slurmctld")
			if release != "system" {
				testbed.NeedCached(t, "slurm-"+release)
			}
			lab := testbed.NewLab(t, "4 100mbit")
			lab.Env = append(lab.Env, "PATH="+filepath.Dir(testbed.Binary())+":"+os.Getenv("PATH"))
			test(t, slurmLab{lab, release})
		})
	}
}

// start makes a new cluster, with those lines in its slurm.conf.
func (l slurmLab) start(settings string) {
	l.Do("up 4 100mbit")
	l.Do("slurm " + l.release + " " + settings)
}

func TestSlurm(t *testing.T) {
	eachSlurm(t, func(t *testing.T, lab slurmLab) {
		lab.start("")
		for _, pmi := range []string{"pmi2", "pmix"} {
			lab.Run(0, "srun -N 2 -n 3 --mpi="+pmi+shortPingPong).HasRows("locality", "intra-node", "inter-node")
		}
		// The ping-pong takes two of the job's hosts, and gives the first of them two ranks.
		const inJob = "salloc -Q -N 4 --exclusive" + shortPingPong + " --hosts node02,node04"
		for _, choice := range []string{
			"--mpi mpich",
			"--mpi " + testbed.NeedCached(t, "openmpi5"),
			"--mpi mpich --launcher srun",
			"--mpi openmpi --launcher srun",
		} {
			lab.Run(0, inJob+" "+choice).HasRows("locality,hosts", "intra-node,node02", "inter-node,node[02,04]")
		}
	})
}

func TestSlurmsDefaultInterfaceServesTheLibrariesThatSpeakIt(t *testing.T) {
	eachSlurm(t, func(t *testing.T, lab slurmLab) {
		lab.start("MpiDefault=pmix")
		spy := lab.Write("srun", "#!/bin/sh\necho \"$*\" >>calls\nexec srun \"$@\"\n")
		for family, isOverridden := range map[string]bool{"openmpi": false, "mpich": true} {
			lab.Remove("calls")
			run := lab.Run(0, "salloc -Q -N 2"+shortPingPong, "--mpi", family, "--launcher", spy)
			run.HasRows("locality", "intra-node", "inter-node")
			if calls := lab.Read("calls"); strings.Contains(calls, " --mpi=") != isOverridden {
				t.Errorf("for %s, srun was called so:\n%s", family, calls)
			}
		}
	})
}

// Intel MPI is an MPICH that can speak PMIx. With Debian 12's PMIx library, it starts only under Debian 12's Slurm.
func TestSlurmsPMIxStartsAnMPICH(t *testing.T) {
	testbed.NeedProgram(t, "slurmctld")
	lab := testbed.NewLab(t, "2 100mbit")
	lab.Env = append(lab.Env,
		"I_MPI_ROOT="+testbed.NeedCached(t, "intel"),
		"I_MPI_PMI_LIBRARY="+firstMatch(t, "/usr/lib/*/libpmix.so.2"))
	lab.Do("slurm")
	lab.Run(0, "srun -N 2 --mpi=pmix commbench pingpong --sizes 8 --reps 5").Says("Intel(R) MPI", "Latency")
}

func TestSlurmRunsTheManualsExamples(t *testing.T) {
	// The lab has few hosts and cores, no RDMA and no GPUs.
	forTheLab := strings.NewReplacer("-N 16", "-N 3", "rc,sm", "tcp,sysv", "[01-64]", "[01-04]",
		"scripts/", testbed.Source("scripts")+"/", " sbatch ", " sbatch -o job.out ",
		" --ntasks-per-node 4 --gpus-per-node 4", "", "--memory cuda", "--sizes 8",
		"--topology /etc/slurm/", "--quick --topology ")
	eachSlurm(t, func(t *testing.T, lab slurmLab) {
		lab.start("MpiDefault=pmix")
		lab.Write("topology.conf", "SwitchName=leaf Nodes=node[01-04]\n")
		examples := 0
		for _, text := range manualPages(t) {
			for line := range strings.Lines(text) {
				if strings.HasPrefix(line, "    ") && slurmCommand.MatchString(line) {
					lab.Run(0, "bash -c", forTheLab.Replace(line))
					examples++
				}
			}
		}
		lab.Run(0, "true").WaitForText("job.out", "Result:")
		if output := lab.Read("job.out"); examples < 3 || !strings.Contains(output, "Good hosts:  node[01-04]") {
			t.Errorf("after %d examples, the batch job says:\n%s", examples, output)
		}
	})
}

var slurmCommand = regexp.MustCompile(`\b(srun|sbatch|salloc) `)

// scripts/accept.sbatch must advise draining the host, but drain nothing.
func TestSlurmLosesAHostInABatchJob(t *testing.T) {
	eachSlurm(t, func(t *testing.T, lab slurmLab) {
		// Each interface is tried on one release, since a job takes long.
		mpi := "openmpi"
		if lab.release == "system" {
			mpi = testbed.NeedCached(t, "sock")
		}
		lab.start("")
		job := lab.Run(0, "sbatch -Q -N 4 -o job.out", testbed.Source("scripts/accept.sbatch"),
			"--mpi", mpi, "--launcher", "srun", "--timeout", "5s", "--quick")
		job.WaitForText("accept-1.jsonl", surveyRecord)
		lab.Do("kill node03")
		job.WaitForText("job.out", "Result:")

		output := lab.Read("job.out")
		for _, phrase := range []string{"scontrol update NodeName=node03 State=DRAIN", "Good hosts:  node[01-02,04]"} {
			if !strings.Contains(output, phrase) {
				t.Errorf("the job does not say %q:\n%s", phrase, output)
			}
		}
		if states := lab.Run(0, "sinfo -h -o %T").Stdout(); strings.Contains(states, "drain") {
			t.Errorf("a node was drained: %s", states)
		}
	})
}
