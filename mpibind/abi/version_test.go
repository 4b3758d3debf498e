package abi

import "testing"

func TestVersionsAreShortened(t *testing.T) {
	for _, c := range []struct{ text, version, device string }{
		{"MPICH Version:\t4.0.2\nMPICH ABI:\t14:2:2\nMPICH Device:\tch4:ucx\n", "MPICH 4.0.2", "ch4:ucx"},
		{"MVAPICH2 Version      :\t2.3.7\nMVAPICH2 Device       :\tch3:mrail\n", "MVAPICH2 2.3.7", "ch3:mrail"},
		{"Open MPI v4.1.4, package: Debian OpenMPI, ident: 4.1.4", "Open MPI v4.1.4", ""},
		{"Intel(R) MPI Library  2021.16 for Linux* OS\n", "Intel(R) MPI Library 2021.16 for Linux* OS", ""},
		{"MPI VERSION    : CRAY MPICH version 8.1.25.17 (ANL base 3.4a2)\n", "Cray MPICH 8.1.25.17", ""},
		{"", "", ""},
	} {
		version, device := ParseVersion(c.text)
		if version != c.version || device != c.device {
			t.Errorf("%q gave %q and %q", c.text, version, device)
		}
	}
}
