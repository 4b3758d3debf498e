package transport

import (
	"cmp"
	"maps"
	"net/netip"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"commbench/results"
)

// The settings that more than one function here needs.
const (
	ucxDevices     = "UCX_NET_DEVICES"
	openMPIInclude = "OMPI_MCA_btl_tcp_if_include"
	nemesisDevice  = "MPIR_CVAR_NEMESIS_TCP_NETWORK_IFACE"
)

// A Choice is the user's settings, less those that the library in use does not read.
type Choice struct {
	settings map[string]string
	library  results.Library
}

// InEnvironment reads variables of the form NAME=VALUE, before the library is known.
func InEnvironment(variables []string) Choice {
	c := Choice{settings: map[string]string{}}
	for _, variable := range variables {
		name, value, _ := strings.Cut(variable, "=")
		c.settings[name] = value
	}
	return c
}

// InLaunch reads a launch's variables, and what its launcher's arguments set.
func InLaunch(start *results.Start) Choice {
	c := Choice{settings: map[string]string{}, library: start.Hosts[0].Library}
	maps.Copy(c.settings, start.Settings)
	words, _ := shellquote.Split(start.Launcher)
	for len(words) > 1 {
		c.readOption(strings.TrimLeft(words[0], "-"), words[1:])
		words = words[1:]
	}
	maps.DeleteFunc(c.settings, c.ignoredBy(c.settings["OMPI_MCA_pml"]))
	return c
}

// readOption takes in one option of a launcher, if it is among those that make a setting.
func (c Choice) readOption(option string, values []string) {
	name, value, hasValue := strings.Cut(values[0], "=")
	if !hasValue && len(values) > 1 {
		value = values[1]
	}
	switch {
	case option == "mca":
		c.settings["OMPI_MCA_"+name] = value
	case option == "x" && hasValue, option == "genv", option == "env":
		c.settings[name] = value
	case option == "iface":
		c.settings[nemesisDevice] = name
	}
}

// ignoredBy returns a test for the settings that the library does not read. pml is Open MPI's setting of that name.
func (c Choice) ignoredBy(pml string) func(name, value string) bool {
	var ignored []string
	switch {
	case c.library.IsOpenMPI() && pml == "ob1":
		ignored = []string{"UCX_", "FI_", "MPIR_", "I_MPI_"}
	case c.library.IsOpenMPI() && pml == "ucx":
		ignored = []string{"OMPI_MCA_btl", "FI_", "MPIR_", "I_MPI_"}
	case c.library.IsOpenMPI():
		ignored = []string{"MPIR_", "I_MPI_"}
	case c.library.UsesUCX():
		ignored = []string{"OMPI_", "FI_", "MPIR_", "I_MPI_"}
	case c.library.IsCH3():
		ignored = []string{"OMPI_", "UCX_", "FI_", "I_MPI_"}
	default:
		ignored = []string{"OMPI_", "MPIR_CVAR_NEMESIS_"}
	}
	return func(name, _ string) bool {
		return slices.ContainsFunc(ignored, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
	}
}

// list splits a setting at its commas. A leading ^ makes it a list of what is not wanted.
func (c Choice) list(name string) (items []string, unwanted bool) {
	value, unwanted := strings.CutPrefix(c.settings[name], "^")
	return strings.FieldsFunc(value, func(r rune) bool { return r == ',' || r == ' ' }), unwanted
}

// WantsTCP reports whether the user has told the library to do without RDMA.
func (c Choice) WantsTCP() bool {
	isTCPBuild := c.library.Device == "ch3:sock"
	wantsNemesisTCP := c.settings["MPIR_CVAR_NEMESIS_NETMOD"] == "tcp" || c.settings[nemesisDevice] != ""
	devices, unwanted := c.list(ucxDevices)
	namesInterfacesAlone := len(devices) > 0 && !unwanted && !slices.ContainsFunc(devices, func(device string) bool {
		return device == "all" || results.IsRDMA(device)
	})
	return isTCPBuild || wantsNemesisTCP || namesInterfacesAlone ||
		c.leavesOut("UCX_TLS", "all", "ib", "rc", "ud", "dc", "srd") ||
		c.leavesOut("OMPI_MCA_btl", "openib", "uct", "ofi", "usnic") ||
		c.namesTCPProvider()
}

// leavesOut reports whether a list of transports has TCP and none whose name begins as an RDMA transport's does,
// or rules out the word that stands for all of those.
func (c Choice) leavesOut(name string, rdma ...string) bool {
	items, unwanted := c.list(name)
	if unwanted {
		return slices.Contains(items, "ib")
	}
	isRDMA := func(item string) bool {
		return slices.ContainsFunc(rdma, func(prefix string) bool { return strings.HasPrefix(item, prefix) })
	}
	return slices.Contains(items, "tcp") && !slices.ContainsFunc(items, isRDMA)
}

// namesTCPProvider reports whether libfabric was given a provider that runs on sockets.
func (c Choice) namesTCPProvider() bool {
	provider := cmp.Or(
		c.settings["I_MPI_OFI_PROVIDER"], c.settings["MPIR_CVAR_OFI_USE_PROVIDER"], c.settings["FI_PROVIDER"])
	core, _, _ := strings.Cut(strings.ToLower(provider), ";")
	return slices.Contains([]string{"tcp", "sockets", "net"}, core)
}

// These settings list the RDMA ports, and the interfaces, that a library may use.
var (
	portLists = []string{
		ucxDevices, "FI_MLX_DEVICES", "FI_VERBS_DEVICE_NAME", "FI_CXI_DEVICE_NAME", "FI_EFA_IFACE",
		"OMPI_MCA_btl_openib_if_include", "MV2_IBA_HCA", "MVP_IBA_HCA",
	}
	interfaceLists = []string{ucxDevices, openMPIInclude, nemesisDevice, "FI_TCP_IFACE", "FI_SOCKETS_IFACE"}
)

// Allows reports whether the settings let the library use a port.
func (c Choice) Allows(port results.Port) bool {
	lists := portLists
	if !port.RDMA {
		lists = interfaceLists
		if excluded, _ := c.list("OMPI_MCA_btl_tcp_if_exclude"); names(excluded, port) {
			return false
		}
	}
	return !slices.ContainsFunc(lists, func(name string) bool {
		items, unwanted := c.list(name)
		return len(items) > 0 && names(items, port) == unwanted
	})
}

// names reports whether a list has a port: by its name, its adapter's name or its subnet.
func names(list []string, port results.Port) bool {
	device, _, _ := strings.Cut(port.Name, ":")
	return slices.ContainsFunc(list, func(item string) bool {
		subnet, _ := netip.ParsePrefix(item)
		return item == "all" || item == port.Name || item == device || subnet.Contains(port.Address.Addr())
	})
}

// Likely returns the ports that a library would pick: the fastest that are active and allowed, and RDMA before TCP.
func (c Choice) Likely(ports []results.Port) []results.Port {
	usable := slices.DeleteFunc(slices.Clone(ports), func(port results.Port) bool {
		return port.Down || !c.Allows(port) || (port.RDMA && c.WantsTCP())
	})
	if slices.ContainsFunc(usable, func(port results.Port) bool { return port.RDMA }) {
		usable = slices.DeleteFunc(usable, func(port results.Port) bool { return !port.RDMA })
	}
	var fastest int64
	for _, port := range usable {
		fastest = max(fastest, port.Mbit)
	}
	return slices.DeleteFunc(usable, func(port results.Port) bool { return port.Mbit < fastest })
}

// PassedOver returns a host's best RDMA port, if the library used TCP on the given ports although nobody told it to.
// A port that is slower than those does not count.
func (c Choice) PassedOver(host *results.Host, used []string) (best results.Port, found bool) {
	if len(used) == 0 || slices.ContainsFunc(used, results.IsRDMA) || c.WantsTCP() {
		return best, false
	}
	var usedMbit int64
	for _, name := range used {
		usedMbit = max(usedMbit, host.Port(name).Mbit)
	}
	for _, port := range host.Ports {
		isSlower := port.Mbit > 0 && port.Mbit < usedMbit
		if port.RDMA && !port.Down && !isSlower && (!found || port.Mbit > best.Mbit) {
			best, found = port, true
		}
	}
	return best, found
}

// HowToChooseTCP returns a setting with which the user can say that TCP is wanted.
func (c Choice) HowToChooseTCP() string {
	switch {
	case c.library.IsOpenMPI():
		return "OMPI_MCA_pml=ob1 and OMPI_MCA_btl=tcp,self,vader"
	case c.library.UsesUCX():
		return "UCX_TLS=tcp,sm,self"
	case c.library.IsCH3():
		return "MPIR_CVAR_NEMESIS_NETMOD=tcp"
	}
	return "FI_PROVIDER=tcp"
}
