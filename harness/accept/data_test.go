package accept_test

import (
	"math"
	"testing"

	"commbench/harness/fabric/simulated"
	"commbench/results/report"
)

func TestAHostThatDamagesOneMessageInAThousandIsNamed(t *testing.T) {
	trials := seeds(200)
	var named uint64
	for seed := range trials {
		hosts := 3 + int(seed%30)
		bad := int(seed) % hosts
		r := judge(t, &fabric{Hosts: hosts, Seed: seed, WrongData: factors{bad: 0.001}}, planner{Quick: seed%2 == 0})
		switch {
		case *r.BadHosts == simulated.Name(bad) && len(r.Findings) == 1:
			named++
		case *r.BadHosts != "":
			t.Errorf("%s was blamed for %s", *r.BadHosts, simulated.Name(bad))
		}
	}
	if named < trials*39/40 {
		t.Errorf("named in %d of %d", named, trials)
	}
}

func TestTwoHostsThatDamageDataAreBothNamed(t *testing.T) {
	for seed := range seeds(20) {
		f := &fabric{Hosts: 8, Seed: seed, WrongData: factors{2: 0.01, 5: 0.01}}
		expect(t, judge(t, f, planner{}), report.Fail, "corruption:n0002", "corruption:n0005")
	}
}

func TestWrongDataEverywhereBlamesNoHost(t *testing.T) {
	const runs = 2000
	blamed := 0
	for seed := range uint64(runs) {
		f := &fabric{Hosts: 3 + int(seed%11), Seed: seed, WrongData: factors{}}
		for host := range f.Hosts {
			f.WrongData[host] = math.Pow(10, -2-float64(seed%6)/2)
		}
		if *judge(t, f, planner{}).BadHosts != "" {
			blamed++
		}
	}
	if blamed > runs/100 {
		t.Errorf("a host was blamed in %d of %d", blamed, runs)
	}
}

func TestASlowNetworkIsGivenTheTimeToCheckItsData(t *testing.T) {
	withLatency := func(hosts int, us float64) *fabric {
		return &fabric{Hosts: hosts, Latency: func(int, int) float64 { return us / simulated.NearUs }}
	}
	for _, hosts := range []int{2, 3, 8, 65} {
		for _, us := range []float64{500, 4000, 50000} {
			expect(t, judge(t, withLatency(hosts, us), planner{Quick: true}), report.Pass)
		}
	}
	r := judge(t, withLatency(8, 500000), planner{Quick: true})
	expect(t, r, report.Incomplete)
	if *r.GoodHosts != "" || !mentions(r.Untested, "rare wrong data on n[0000-0007]") {
		t.Error(*r.GoodHosts, r.Untested)
	}
}
