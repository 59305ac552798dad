#include "call.h"

#include "_cgo_export.h"

/* Go has no const, and changes nothing that the header marks so. */
#define GIVEN(pointer) ((void *)(pointer))

int weald_open(const char *scenario, const char *options, const weald_table *stems, weald_handle *model) {
	return IN_GO(0, wealdOpen(GIVEN(scenario), GIVEN(options), GIVEN(stems), model));
}

int weald_load(const char *path, const char *options, weald_handle *model) { return IN_GO(0, wealdLoad(GIVEN(path), GIVEN(options), model)); }

int weald_save(weald_handle model, const char *path) { return IN_GO(model, wealdSave(model, GIVEN(path))); }

int weald_step(weald_handle model, int64_t steps) { return IN_GO(model, wealdStep(model, steps)); }

int weald_measure(const char *command, const char *options, const weald_table *stems, weald_handle *results) {
	return IN_GO(0, wealdMeasure(GIVEN(command), GIVEN(options), GIVEN(stems), results));
}

int weald_light_at(const char *options, const weald_table *stems, const weald_table *sensors, weald_handle *results) {
	return IN_GO(0, wealdLightAt(GIVEN(options), GIVEN(stems), GIVEN(sensors), results));
}

int weald_close(weald_handle handle) { return IN_GO(handle, wealdClose(handle)); }

int weald_about(weald_handle handle, const char *what, const char **text) { return IN_GO(handle, wealdAbout(handle, GIVEN(what), GIVEN(text))); }

int weald_shape(weald_handle handle, const char *table, int64_t *rows, int32_t *columns) {
	return IN_GO(handle, wealdShape(handle, GIVEN(table), rows, columns));
}

int weald_describe(weald_handle handle, const char *table, int32_t index, weald_column *column) {
	return IN_GO(handle, wealdDescribe(handle, GIVEN(table), index, column));
}

int weald_read(weald_handle handle, const char *table, const char *column, int32_t type, void *values, int64_t count) {
	return IN_GO(handle, wealdRead(handle, GIVEN(table), GIVEN(column), type, values, count));
}

int weald_write(weald_handle model, const char *table, const weald_table *rows) { return IN_GO(model, wealdWrite(model, GIVEN(table), GIVEN(rows))); }

int weald_add(weald_handle model, const char *table, const weald_table *rows, uint64_t *ids) {
	return IN_GO(model, wealdAdd(model, GIVEN(table), GIVEN(rows), ids));
}

int weald_remove(weald_handle model, const char *table, const weald_table *rows) { return IN_GO(model, wealdRemove(model, GIVEN(table), GIVEN(rows))); }

int weald_watch(weald_handle model, const char *table) { return IN_GO(model, wealdWatch(model, GIVEN(table))); }

int weald_field_raster(weald_handle handle, const char *field, weald_raster *raster) {
	return IN_GO(handle, wealdFieldRaster(handle, GIVEN(field), raster));
}

int weald_read_field(weald_handle handle, const char *field, double *values, int64_t count) {
	return IN_GO(handle, wealdReadField(handle, GIVEN(field), values, count));
}

int weald_write_field(weald_handle model, const char *field, const weald_raster *raster, const double *values) {
	return IN_GO(model, wealdWriteField(model, GIVEN(field), GIVEN(raster), GIVEN(values)));
}
