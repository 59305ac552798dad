#include "call.h"
#include "weald_bmi.h"

#include <stdio.h>

#include "_cgo_export.h"

weald_handle weald_bmi_handle(const Bmi *model) { return model != NULL ? (weald_handle)(intptr_t)model->data : 0; }

/* The standard knows only one status for failure. */
static int outcome(int status) { return status == WEALD_OK ? BMI_SUCCESS : BMI_FAILURE; }

#define ASK(function, ...) outcome(IN_GO(weald_bmi_handle(self), function(weald_bmi_handle(self), __VA_ARGS__)))

static int nowhere(void) { return weald_fail("the place for the answer is NULL"); }

static int give_int(int *to, int value) { return to == NULL ? nowhere() : (*to = value, BMI_SUCCESS); }

static int give_double(double *to, double value) { return to == NULL ? nowhere() : (*to = value, BMI_SUCCESS); }

static int give_text(char *to, const char *text) { return to == NULL ? nowhere() : (snprintf(to, BMI_MAX_VAR_NAME, "%s", text), BMI_SUCCESS); }

/* Control */

static int initialize(Bmi *self, const char *scenario) {
	weald_handle model;
	if (self == NULL || self->data != NULL) {
		return weald_fail("the model is NULL, or has been initialised already");
	}
	if (weald_open(scenario, NULL, NULL, &model) != WEALD_OK) {
		return BMI_FAILURE;
	}
	self->data = (void *)(intptr_t)model;
	return BMI_SUCCESS;
}

static int update_until(Bmi *self, double time) { return ASK(wealdUpdateUntil, time); }

static int get_current_time(Bmi *self, double *time) {
	weald_clock clock;
	return ASK(wealdClock, &clock) || give_double(time, clock.now);
}

static int update(Bmi *self) {
	double now = 0;
	return get_current_time(self, &now) || update_until(self, now + 1);
}

static int finalize(Bmi *self) {
	weald_handle model = weald_bmi_handle(self);
	if (model == 0) {
		return BMI_SUCCESS; /* hosts call it after a failed start too */
	}
	self->data = NULL;
	return outcome(weald_close(model));
}

/* The model and its time */

static int get_component_name(Bmi *self, char *name) {
	(void)self;
	return give_text(name, "Weald");
}

static int get_start_time(Bmi *self, double *time) {
	(void)self;
	return give_double(time, 0);
}

static int get_time_step(Bmi *self, double *step) {
	(void)self;
	return give_double(step, 1);
}

static int get_end_time(Bmi *self, double *time) {
	weald_clock clock;
	return ASK(wealdClock, &clock) || give_double(time, clock.end);
}

static int get_time_units(Bmi *self, char *units) {
	weald_clock clock;
	return ASK(wealdClock, &clock) || give_text(units, clock.units);
}

/* Variables */

enum { OUTPUTS, INPUTS };

static int get_input_item_count(Bmi *self, int *count) { return ASK(wealdVariableNames, INPUTS, count, NULL); }

static int get_output_item_count(Bmi *self, int *count) { return ASK(wealdVariableNames, OUTPUTS, count, NULL); }

static int get_input_var_names(Bmi *self, char **names) { return ASK(wealdVariableNames, INPUTS, &(int){0}, names); }

static int get_output_var_names(Bmi *self, char **names) { return ASK(wealdVariableNames, OUTPUTS, &(int){0}, names); }

#define OF_VARIABLE(function, type, answer) \
	static int function(Bmi *self, const char *name, type *to) { \
		weald_variable variable; \
		return ASK(wealdVariable, (char *)name, &variable) || answer; \
	}

OF_VARIABLE(get_var_grid, int, give_int(to, variable.grid))
OF_VARIABLE(get_var_type, char, give_text(to, "double"))
OF_VARIABLE(get_var_units, char, give_text(to, variable.units))
OF_VARIABLE(get_var_itemsize, int, give_int(to, sizeof(double)))
OF_VARIABLE(get_var_nbytes, int, give_int(to, variable.size * (int)sizeof(double)))
OF_VARIABLE(get_var_location, char, give_text(to, "node"))

enum { WHOLE = -1 };

static int get_value(Bmi *self, const char *name, void *to) { return ASK(wealdGetValue, (char *)name, to, NULL, WHOLE); }

static int set_value(Bmi *self, const char *name, void *from) { return ASK(wealdSetValue, (char *)name, from, NULL, WHOLE); }

static int check_count(int count) { return count < 0 ? weald_fail("the number of indices is negative") : BMI_SUCCESS; }

static int get_value_at_indices(Bmi *self, const char *name, void *to, int *indices, int count) {
	return check_count(count) || ASK(wealdGetValue, (char *)name, to, indices, count);
}

static int set_value_at_indices(Bmi *self, const char *name, int *indices, int count, void *from) {
	return check_count(count) || ASK(wealdSetValue, (char *)name, from, indices, count);
}

static int get_value_ptr(Bmi *self, const char *name, void **values) { return ASK(wealdValuePointer, (char *)name, values); }

/* Grids */

static int give_shape(int *to, const weald_grid *grid) {
	return grid->rank > 0 && (give_int(to, grid->shape[0]) || give_int(to + 1, grid->shape[1]));
}

static int give_pair(double *to, const weald_grid *grid, const double *pair) {
	return grid->rank > 0 && (give_double(to, pair[0]) || give_double(to + 1, pair[1]));
}

static int give_coordinates(double *to, const weald_grid *grid, int axis) {
	if (grid->rank == 0) {
		return weald_fail("a scalar has no coordinates");
	}
	for (int i = 0; to != NULL && i < grid->shape[axis]; i++) {
		to[i] = grid->origin[axis] + i * grid->spacing[axis];
	}
	return to == NULL ? nowhere() : BMI_SUCCESS;
}

#define OF_GRID(function, type, answer) \
	static int function(Bmi *self, int number, type *to) { \
		weald_grid grid; \
		(void)to; \
		return ASK(wealdGrid, number, &grid) || answer; \
	}

OF_GRID(get_grid_rank, int, give_int(to, grid.rank))
OF_GRID(get_grid_size, int, give_int(to, grid.size))
OF_GRID(get_grid_type, char, give_text(to, grid.rank == 0 ? "scalar" : "uniform_rectilinear"))
OF_GRID(get_grid_shape, int, give_shape(to, &grid))
OF_GRID(get_grid_spacing, double, give_pair(to, &grid, grid.spacing))
OF_GRID(get_grid_origin, double, give_pair(to, &grid, grid.origin))
OF_GRID(get_grid_x, double, give_coordinates(to, &grid, 1))
OF_GRID(get_grid_y, double, give_coordinates(to, &grid, 0))
OF_GRID(get_grid_z, double, weald_fail("no grid has a third dimension"))
OF_GRID(not_unstructured, int, weald_fail("only an unstructured grid lists its edges and faces, and Weald has none"))

Bmi *register_bmi_weald(Bmi *model) {
	if (model != NULL) {
		*model = (Bmi){
			NULL, initialize, update, update_until, finalize,
			get_component_name, get_input_item_count, get_output_item_count, get_input_var_names, get_output_var_names,
			get_var_grid, get_var_type, get_var_units, get_var_itemsize, get_var_nbytes, get_var_location,
			get_current_time, get_start_time, get_end_time, get_time_units, get_time_step,
			get_value, get_value_ptr, get_value_at_indices, set_value, set_value_at_indices,
			get_grid_rank, get_grid_size, get_grid_type, get_grid_shape, get_grid_spacing, get_grid_origin, get_grid_x, get_grid_y, get_grid_z,
			.get_grid_node_count = get_grid_size,
			not_unstructured, not_unstructured, not_unstructured, not_unstructured, not_unstructured, not_unstructured,
		};
	}
	return model;
}
