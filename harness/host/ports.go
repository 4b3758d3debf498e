package host

import (
	"fmt"
	"net"
	"net/netip"
	"path/filepath"
	"slices"
	"strings"

	"commbench/results"
)

// Ports lists the host's interfaces, and then its RDMA ports.
func (r Root) Ports() []results.Port {
	host := results.Host{Ports: r.interfaces()}
	for _, found := range r.rdmaPorts() {
		port := found.describe()
		if port.Fabric.OnEthernet() {
			port.MTU = host.Port(port.Interface).MTU
		}
		host.Ports = append(host.Ports, port)
	}
	return host.Ports
}

// infiniBandType is the type of an IPoIB interface, ARPHRD_INFINIBAND.
const infiniBandType = "32"

// interfaces lists the interfaces that are up, and those of real adapters that are not.
func (r Root) interfaces() []results.Port {
	var ports []results.Port
	for _, folder := range r.glob("sys/class/net/*") {
		port := results.Port{
			Name:   filepath.Base(folder),
			Down:   readText(folder, "operstate") != "up",
			Driver: linkedName(folder, "device/driver"),
		}
		if port.Down && port.Driver == "" {
			continue
		}
		mtu, _ := readNumber(folder, "mtu")
		port.MTU = int(mtu)
		port.Mbit = linkSpeed(folder, port)
		port.Lower = lowerInterfaces(folder)
		if readText(folder, "type") == infiniBandType {
			port.Fabric = results.IPoIB
		}
		if r == This {
			port.Address = addressOf(port.Name)
		}
		describeAdapter(&port, filepath.Join(folder, "device"))
		ports = append(ports, port)
	}
	return ports
}

// paravirtual has the drivers of virtual machines' interfaces.
var paravirtual = []string{"virtio_net", "vif", "vmxnet3", "hv_netvsc"}

// linkSpeed returns an interface's speed in Mbit/s, or 0 if it is unknown.
// Virtual devices make up a speed: a veth says 10 Gbit/s whatever it carries.
func linkSpeed(folder string, port results.Port) int64 {
	if port.Down || port.Driver == "" || slices.Contains(paravirtual, port.Driver) {
		return 0
	}
	speed, _ := readNumber(folder, "speed")
	return max(0, speed)
}

func lowerInterfaces(folder string) (names []string) {
	links, _ := filepath.Glob(filepath.Join(folder, "lower_*"))
	for _, link := range links {
		names = append(names, strings.TrimPrefix(filepath.Base(link), "lower_"))
	}
	return names
}

// addressOf returns the first IPv4 address at which other hosts could reach an interface.
func addressOf(name string) netip.Prefix {
	device, err := net.InterfaceByName(name)
	if err != nil {
		return netip.Prefix{}
	}
	addresses, _ := device.Addrs()
	for _, address := range addresses {
		prefix, _ := netip.ParsePrefix(address.String())
		if prefix.Addr().Is4() && prefix.Addr().IsGlobalUnicast() {
			return prefix
		}
	}
	return netip.Prefix{}
}

// describeAdapter reads where a port's PCI function is attached, and by what link.
func describeAdapter(port *results.Port, adapter string) {
	port.NUMA = nodeOf(adapter)
	port.PCIe = readPCIe(adapter, "current")
	port.MaxPCIe = readPCIe(adapter, "max")
}

// nodeOf returns the NUMA node of the PCI function that has that folder, or nil where the firmware does not say.
func nodeOf(function string) *int {
	if node, found := readNumber(function, "numa_node"); found && node >= 0 {
		return new(int(node))
	}
	return nil
}

// readPCIe reads a link whose speed is given as in "16.0 GT/s PCIe". A virtual function's is "Unknown".
func readPCIe(adapter, which string) results.PCIeLink {
	var link results.PCIeLink
	text := readText(adapter, which+"_link_width") + " " + readText(adapter, which+"_link_speed")
	if _, err := fmt.Sscan(text, &link.Lanes, &link.GTPerS); err != nil || link.Lanes == 0 {
		return results.PCIeLink{}
	}
	return link
}
