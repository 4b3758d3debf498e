package host

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"commbench/results"
)

// An rdmaPort says where the kernel describes one RDMA port.
type rdmaPort struct {
	// name is as libraries have it, such as mlx5_0:1.
	name   string
	driver driver
	// folder has the port's files, and adapter those of its PCI function.
	folder, adapter string
}

// rdmaPorts finds the RDMA ports, active or not.
func (r Root) rdmaPorts() []rdmaPort {
	var ports []rdmaPort
	for _, folder := range r.glob("sys/class/infiniband/*/ports/*") {
		device := filepath.Dir(filepath.Dir(folder))
		ports = append(ports, rdmaPort{
			name:    filepath.Base(device) + ":" + filepath.Base(folder),
			driver:  driverOf(device),
			folder:  folder,
			adapter: filepath.Join(device, "device"),
		})
	}
	for _, adapter := range r.glob("sys/class/cxi/*/device") {
		name := filepath.Base(filepath.Dir(adapter)) + ":1"
		ports = append(ports, rdmaPort{name: name, driver: slingshot, folder: adapter, adapter: adapter})
	}
	return ports
}

// driverOf returns the driver of an RDMA device. One that is not in the table has only its name.
func driverOf(device string) driver {
	// A device in software has no PCI function, and describes itself by its driver's name.
	module := cmp.Or(linkedName(device, "device/driver"), readText(device, "node_desc"))
	for _, known := range drivers {
		if known.name == module || slices.Contains(known.modules, module) {
			return known
		}
	}
	return driver{name: module, inventsRate: linkedName(device, "device/driver") == ""}
}

// describe reads all that is known of the port itself.
func (p rdmaPort) describe() results.Port {
	port := results.Port{Name: p.name, RDMA: true, Driver: p.driver.name, Fabric: p.fabric(), Interface: p.netdev()}
	if port.Fabric == results.Slingshot {
		port.Down = readText(p.folder, "properties/link") != "1"
		port.Mbit, _ = readNumber(p.folder, "properties/speed")
	} else {
		port.Down = !strings.HasSuffix(readText(p.folder, "state"), "ACTIVE")
		port.Mbit, port.Lanes = parseRate(readText(p.folder, "rate"))
	}
	if port.Down || p.driver.inventsRate {
		port.Mbit, port.Lanes = 0, 0
	}
	if port.Fabric == results.InfiniBand {
		port.GUID = strings.ReplaceAll(readText(p.folder, "../../node_guid"), ":", "")
	}
	describeAdapter(&port, p.adapter)
	p.describeCounters(&port)
	return port
}

func (p rdmaPort) fabric() results.Fabric {
	// The kernel calls an iWARP adapter an RNIC.
	const iWARPNode = "RNIC"
	switch {
	case p.driver.fabric != "":
		return p.driver.fabric
	case readText(p.folder, "link_layer") != "Ethernet":
		return results.InfiniBand
	case strings.HasSuffix(readText(p.folder, "../../node_type"), iWARPNode):
		return results.IWARP
	}
	return results.RoCE
}

// netdev names the interface that shares the port's cable, if there is one.
func (p rdmaPort) netdev() string {
	if name := readText(p.folder, "gid_attrs/ndevs/0"); name != "" {
		return name
	}
	_, number, _ := strings.Cut(p.name, ":")
	folders, _ := filepath.Glob(filepath.Join(p.adapter, "net/*"))
	for _, folder := range folders {
		// An adapter's interfaces number its ports from 0.
		if index, _ := readNumber(folder, "dev_port"); strconv.FormatInt(index+1, 10) == number {
			return filepath.Base(folder)
		}
	}
	return ""
}

// parseRate reads a rate such as "100 Gb/sec (4X EDR)". What it cannot read is 0.
func parseRate(rate string) (mbit int64, lanes int) {
	speed, rest, _ := strings.Cut(rate, " Gb/sec (")
	width, _, _ := strings.Cut(rest, "X")
	gbit, _ := strconv.ParseFloat(speed, 64)
	lanes, _ = strconv.Atoi(width)
	return int64(gbit * 1000), lanes
}

// describeCounters says what the port's counters are able to show.
func (p rdmaPort) describeCounters(port *results.Port) {
	countsErrors := port.Fabric.OnEthernet() && port.Interface != ""
	for file, value := range p.counterValues {
		countsErrors = countsErrors || slices.Contains(results.ErrorCounters, file.counter)
		if slices.Contains(results.ResendCounters, file.counter) && !p.driver.hidesResends {
			port.CountsResends = true
		}
		if file.most > 0 && value == file.most {
			port.Stuck = append(port.Stuck, file.counter)
		}
	}
	port.NoErrorCounters = !countsErrors
}

// counterValues yields the counters that can be read. They are read one by one, so that a bad one spoils no other.
// A driver's own counter takes the place of a standard one.
func (p rdmaPort) counterValues(yield func(counterFile, int64) bool) {
	files := slices.Clone(p.driver.counters)
	for _, standard := range standardCounters {
		isSame := func(own counterFile) bool { return own.counter == standard.counter }
		if !slices.ContainsFunc(p.driver.counters, isSame) {
			files = append(files, standard)
		}
	}
	for _, file := range files {
		// Slingshot puts the time after the value.
		text, _, _ := strings.Cut(readText(p.folder, file.path), "@")
		value, err := strconv.ParseInt(text, 10, 64)
		if err == nil && !yield(file, value) {
			return
		}
	}
}

// readCounters adds the port's counters to those of the interfaces.
func (p rdmaPort) readCounters(counters results.Counters) {
	for file, value := range p.counterValues {
		counters[p.name+"/"+file.counter] += value * max(1, file.unit)
	}
	if !p.driver.inSoftware {
		return
	}
	netdev := p.netdev()
	for _, name := range []string{results.TxBytes, results.RxBytes} {
		if bytes, found := counters[netdev+"/"+name]; found {
			counters[p.name+"/"+name] = bytes
		}
	}
}
