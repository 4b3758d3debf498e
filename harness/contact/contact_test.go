package contact

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"commbench/results"
)

const bridge = "172.17.0.1"

func everyRank(_, ranks int) []int {
	all := make([]int, ranks)
	for rank := range all {
		all[rank] = rank
	}
	return all
}

// withBridges looks for a duplicate among ranks whose hosts all have the same container bridge.
func withBridges(hosts []string, failures ...results.ContactFailure) *results.Contact {
	var addresses []map[string]string
	for rank := range hosts {
		addresses = append(addresses, map[string]string{bridge: "docker0", fmt.Sprint("10.0.0.", rank): "eth0"})
	}
	c := &results.Contact{Hosts: hosts, Failures: failures}
	FindDuplicate(c, addresses, results.Library{Device: "ch4:ofi"}, everyRank)
	return c
}

func TestAnAddressIsBlamedIfAllItsHoldersFailed(t *testing.T) {
	hosts := []string{"a", "b", "c"}
	c := withBridges(hosts, []results.ContactFailure{{A: 0, B: 1}, {A: 0, B: 2}, {A: 1, B: 2}}...)
	want := &results.DuplicateAddress{Address: bridge, Interface: "docker0", Hosts: hosts, Setting: "FI_TCP_IFACE=eth0"}
	if !reflect.DeepEqual(c.Duplicate, want) {
		t.Fatalf("%+v", c.Duplicate)
	}
	for _, phrase := range []string{"a and b both have the address " + bridge, "--env FI_TCP_IFACE=eth0", "failed: 3"} {
		if message := Fault(c).Message; !strings.Contains(message, phrase) {
			t.Errorf("%q lacks %q", message, phrase)
		}
	}
}

func TestAnAddressIsNotBlamedForOtherFailures(t *testing.T) {
	for name, c := range map[string]*results.Contact{
		"one pair of three": withBridges([]string{"a", "b", "c"}, results.ContactFailure{A: 0, B: 1}),
		"some bytes passed": withBridges([]string{"a", "b"}, results.ContactFailure{A: 0, B: 1, Passed: 8}),
		"ranks of one host": withBridges([]string{"a", "a"}, results.ContactFailure{A: 0, B: 1}),
	} {
		if c.Duplicate != nil {
			t.Errorf("%s: %+v", name, c.Duplicate)
		}
	}
}

func TestTheSettingFitsTheLibrary(t *testing.T) {
	interfaces := map[string]string{bridge: "docker0", "10.0.0.1": "eth0"}
	for want, library := range map[string]results.Library{
		"OMPI_MCA_btl_tcp_if_exclude=lo,docker0": {Version: "Open MPI v4.1.6"},
		"UCX_NET_DEVICES=eth0":                   {Version: "MPICH 4.2", Device: "ch4:ucx"},
		"HYDRA_IFACE=eth0":                       {Version: "MPICH 3.3", Device: "ch3:nemesis"},
		"FI_TCP_IFACE=eth0":                      {Version: "Intel(R) MPI Library"},
	} {
		if got := settingToAvoid(library, "docker0", interfaces); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if got := otherInterface("docker0", map[string]string{bridge: "docker0"}); got != "INTERFACE" {
		t.Error(got)
	}
}

func TestTheFaultDescribesTheSymptom(t *testing.T) {
	for _, c := range []struct {
		failure results.ContactFailure
		want    string
	}{
		{results.ContactFailure{B: 1, ElapsedNs: 100}, "cannot reach each other"},
		{results.ContactFailure{B: 1, Stalls: 1}, "hardly reach each other"},
		{results.ContactFailure{B: 1, Passed: 1024, StalledNs: 49, ElapsedNs: 100}, "hardly reach each other"},
		{results.ContactFailure{B: 1, Passed: 1024, StalledNs: 50, ElapsedNs: 100}, "exchanged 1024 bytes and then"},
	} {
		fault := Fault(&results.Contact{Hosts: []string{"a", "b"}, Failures: []results.ContactFailure{c.failure}})
		want := "rank 0 on a and rank 1 on b " + c.want
		if fault.Kind != results.FaultContact || !strings.HasPrefix(fault.Message, want) {
			t.Errorf("%+v: %s", c.failure, fault)
		}
	}
}
