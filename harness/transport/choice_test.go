package transport

import (
	"net/netip"
	"slices"
	"strings"
	"testing"

	"commbench/results"
)

var (
	openMPI = results.Library{Version: "Open MPI v5.0.5"}
	mpich   = results.Library{Version: "MPICH 4.2", Device: "ch4:ucx"}
	intel   = results.Library{Version: "Intel MPI 2021.17"}
	nemesis = results.Library{Version: "MPICH 3.3.2", Device: "ch3:nemesis"}
)

func choice(library results.Library, launcher, variables string) Choice {
	return InLaunch(&results.Start{
		Launcher: launcher,
		Settings: InEnvironment(strings.Fields(variables)).settings,
		Hosts:    []results.Host{{Library: library}},
	})
}

func TestWantsTCP(t *testing.T) {
	for _, c := range []struct {
		library             results.Library
		launcher, variables string
		want                bool
	}{
		{openMPI, "mpiexec", "", false},
		{openMPI, "mpiexec", "OMPI_MCA_btl=tcp,self", true},
		{openMPI, "mpiexec --mca pml ob1 --mca btl self,tcp", "", true},
		{openMPI, "mpiexec", "OMPI_MCA_btl=tcp,self,openib", false},
		{openMPI, "mpiexec", "OMPI_MCA_btl=^openib", false},
		{openMPI, "mpiexec", "OMPI_MCA_btl_tcp_if_include=eth0", false},
		{openMPI, "mpiexec", "OMPI_MCA_pml=ob1 UCX_TLS=tcp FI_PROVIDER=tcp", false},
		{openMPI, "mpiexec -x UCX_TLS=tcp,sm", "OMPI_MCA_pml=ucx", true},
		{mpich, "mpiexec", "UCX_TLS=rc_x,tcp", false},
		{mpich, "mpiexec", "UCX_TLS=^ib", true},
		{mpich, "mpiexec", "UCX_TLS=^tcp", false},
		{mpich, "mpiexec -genv UCX_NET_DEVICES eth0", "", true},
		{mpich, "mpiexec", "UCX_NET_DEVICES=mlx5_0:1,eth0", false},
		{mpich, "mpiexec", "FI_PROVIDER=tcp OMPI_MCA_btl=tcp", false},
		{intel, "mpiexec", "FI_PROVIDER=tcp;ofi_rxm", true},
		{intel, "mpiexec", "FI_PROVIDER=tcp I_MPI_OFI_PROVIDER=mlx", false},
		{nemesis, "mpiexec", "", false},
		{nemesis, "mpiexec -iface ib0", "", true},
	} {
		if got := choice(c.library, c.launcher, c.variables).WantsTCP(); got != c.want {
			t.Errorf("%+v", c)
		}
	}
}

func TestTheAdviceOnChoosingTCPWorks(t *testing.T) {
	for _, library := range []results.Library{openMPI, mpich, intel, nemesis} {
		advice := choice(library, "", "").HowToChooseTCP()
		if !choice(library, "", advice).WantsTCP() {
			t.Error(library, advice)
		}
	}
}

var testPorts = []results.Port{
	{Name: "eth0", Mbit: 1000, Address: netip.MustParsePrefix("10.0.0.5/24")},
	{Name: "eth1", Mbit: 25000, Address: netip.MustParsePrefix("10.1.0.5/24")},
	{Name: "mlx5_0:1", RDMA: true, Mbit: 200000},
	{Name: "mlx5_1:1", RDMA: true, Down: true},
	{Name: "mlx5_2:1", RDMA: true, Mbit: 25000},
	{Name: "mlx5_10:1", RDMA: true, Mbit: 200000},
}

func likely(variables ...string) (names []string) {
	for _, port := range InEnvironment(variables).Likely(testPorts) {
		names = append(names, port.Name)
	}
	return names
}

func TestLikelyPorts(t *testing.T) {
	for variables, want := range map[string]string{
		"":                          "mlx5_0:1 mlx5_10:1",
		"UCX_NET_DEVICES=mlx5_2:1":  "mlx5_2:1",
		"UCX_NET_DEVICES=^mlx5_0:1": "mlx5_10:1",
		"UCX_TLS=tcp":               "eth1",
		"OMPI_MCA_btl=tcp OMPI_MCA_btl_tcp_if_include=10.0.0.0/16": "eth0",
		"OMPI_MCA_btl=tcp OMPI_MCA_btl_tcp_if_exclude=lo,eth1":     "eth0",
	} {
		if got := strings.Join(likely(strings.Fields(variables)...), " "); got != want {
			t.Errorf("%s: got %s, want %s", variables, got, want)
		}
	}
}

func TestSteeringLeavesOnePort(t *testing.T) {
	for _, port := range testPorts {
		if got := likely(Steering(port)...); !port.Down && !slices.Equal(got, []string{port.Name}) {
			t.Error(port.Name, got)
		}
	}
}

func TestOnlyAFabricThatIsNoSlowerIsPassedOver(t *testing.T) {
	host := &results.Host{Ports: testPorts}
	if port, _ := choice(mpich, "", "").PassedOver(host, []string{"eth1"}); port.Name != "mlx5_0:1" {
		t.Error(port)
	}
	host.Ports = []results.Port{{Name: "eth1", Mbit: 100000}, testPorts[3], testPorts[4]}
	if port, found := choice(mpich, "", "").PassedOver(host, []string{"eth1"}); found {
		t.Error(port)
	}
}
