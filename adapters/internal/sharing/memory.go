package sharing

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"sync"
)

// memory lists the memory through which values can be changed. It is safe for concurrent use.
type memory struct {
	mutex   sync.Mutex
	regions []region
}

// region is the memory behind one slice, map or pointer.
type region struct {
	field string        // such as "Turn.Roles"
	value reflect.Value // keeps the memory alive, so that its address is not used again
	size  uintptr
}

func (r region) start() uintptr {
	return r.value.Pointer()
}

func (r region) end() uintptr {
	return r.start() + r.size
}

// add notes all memory that can be reached from a value. Strings do not count, since nobody can change one.
func (m *memory) add(value any) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.walk(reflect.ValueOf(value), reflect.TypeOf(value).String())
}

func (m *memory) walk(value reflect.Value, field string) {
	switch value.Kind() {
	case reflect.Struct:
		structType := value.Type()
		for i := range value.NumField() {
			m.walk(value.Field(i), structType.Name()+"."+structType.Field(i).Name)
		}
	case reflect.Pointer:
		if !value.IsNil() {
			m.addRegion(field, value, value.Type().Elem().Size())
			m.walk(value.Elem(), field)
		}
	case reflect.Slice:
		// Spare capacity counts, because an append writes to it.
		m.addRegion(field, value, uintptr(value.Cap())*value.Type().Elem().Size())
		for i := range value.Len() {
			m.walk(value.Index(i), field)
		}
	case reflect.Map:
		if !value.IsNil() {
			m.addRegion(field, value, 1) // the address is enough, since two maps cannot overlap in part
		}
	}
}

func (m *memory) addRegion(field string, value reflect.Value, size uintptr) {
	if size > 0 {
		m.regions = append(m.regions, region{field: field, value: value, size: size})
	}
}

// overlaps returns the sorted names of the fields whose memory overlaps any other.
func (m *memory) overlaps() []string {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	slices.SortFunc(m.regions, func(a, b region) int { return cmp.Compare(a.start(), b.start()) })

	fields := map[string]bool{}
	var furthest region // of the regions so far, the one that ends last
	for i, r := range m.regions {
		if i > 0 && r.start() < furthest.end() {
			fields[r.field] = true
			fields[furthest.field] = true
		}
		if i == 0 || r.end() > furthest.end() {
			furthest = r
		}
	}
	return slices.Sorted(maps.Keys(fields))
}
