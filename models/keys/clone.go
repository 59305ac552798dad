package keys

import "reflect"

// Clone copies settings with all that their keys point to. What is no key, such as a raster's cells, stays shared.
func Clone[T any](settings T) T {
	detach(reflect.ValueOf(&settings).Elem())
	return settings
}

func detach(v reflect.Value) {
	if v.IsZero() {
		return
	}
	switch v.Kind() {
	case reflect.Struct:
		for _, field := range Fields(v.Type()) {
			detach(v.FieldByIndex(field.Index))
		}
	case reflect.Pointer:
		v.Set(copyOf(v.Elem()).Addr())
	case reflect.Interface:
		v.Set(copyOf(v.Elem()))
	case reflect.Slice:
		v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		fallthrough
	case reflect.Array:
		for i := range v.Len() {
			detach(v.Index(i))
		}
	case reflect.Map:
		copied := reflect.MakeMap(v.Type())
		for key, value := range v.Seq2() {
			copied.SetMapIndex(key, copyOf(value))
		}
		v.Set(copied)
	default:
	}
}

func copyOf(v reflect.Value) reflect.Value {
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	detach(copied)
	return copied
}
