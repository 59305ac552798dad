/* Weald's Basic Model Interface, version 2.0. A host that has the bmi.h of CSDMS includes that first.
 *
 *	Bmi model;
 *	register_bmi_weald(&model);
 *	if (model.initialize(&model, "woodland.toml") != BMI_SUCCESS) puts(weald_error()); */
#ifndef WEALD_BMI_H
#define WEALD_BMI_H

#include "weald.h"

#ifdef __cplusplus
extern "C" {
#endif

#ifndef BMI_H
#define BMI_H

enum { BMI_SUCCESS, BMI_FAILURE };
enum { BMI_MAX_COMPONENT_NAME = 2048, BMI_MAX_VAR_NAME = 2048, BMI_MAX_TYPE_NAME = 2048, BMI_MAX_UNITS_NAME = 2048 };

/* The standard fixes the members and their order. */
typedef struct Bmi Bmi;
struct Bmi {
	void *data;
	int (*initialize)(Bmi *, const char *scenario), (*update)(Bmi *), (*update_until)(Bmi *, double time), (*finalize)(Bmi *);

	int (*get_component_name)(Bmi *, char *);
	int (*get_input_item_count)(Bmi *, int *), (*get_output_item_count)(Bmi *, int *);
	int (*get_input_var_names)(Bmi *, char **), (*get_output_var_names)(Bmi *, char **);

	int (*get_var_grid)(Bmi *, const char *variable, int *);
	int (*get_var_type)(Bmi *, const char *variable, char *), (*get_var_units)(Bmi *, const char *variable, char *);
	int (*get_var_itemsize)(Bmi *, const char *variable, int *), (*get_var_nbytes)(Bmi *, const char *variable, int *);
	int (*get_var_location)(Bmi *, const char *variable, char *);

	int (*get_current_time)(Bmi *, double *), (*get_start_time)(Bmi *, double *), (*get_end_time)(Bmi *, double *);
	int (*get_time_units)(Bmi *, char *), (*get_time_step)(Bmi *, double *);

	int (*get_value)(Bmi *, const char *variable, void *to), (*get_value_ptr)(Bmi *, const char *variable, void **);
	int (*get_value_at_indices)(Bmi *, const char *variable, void *to, int *indices, int count);
	int (*set_value)(Bmi *, const char *variable, void *from);
	int (*set_value_at_indices)(Bmi *, const char *variable, int *indices, int count, void *from);

	int (*get_grid_rank)(Bmi *, int grid, int *), (*get_grid_size)(Bmi *, int grid, int *), (*get_grid_type)(Bmi *, int grid, char *);
	int (*get_grid_shape)(Bmi *, int grid, int *), (*get_grid_spacing)(Bmi *, int grid, double *), (*get_grid_origin)(Bmi *, int grid, double *);
	int (*get_grid_x)(Bmi *, int grid, double *), (*get_grid_y)(Bmi *, int grid, double *), (*get_grid_z)(Bmi *, int grid, double *);
	int (*get_grid_node_count)(Bmi *, int grid, int *), (*get_grid_edge_count)(Bmi *, int grid, int *), (*get_grid_face_count)(Bmi *, int grid, int *);
	int (*get_grid_edge_nodes)(Bmi *, int grid, int *), (*get_grid_face_edges)(Bmi *, int grid, int *);
	int (*get_grid_face_nodes)(Bmi *, int grid, int *), (*get_grid_nodes_per_face)(Bmi *, int grid, int *);
};
#endif

/* Fills in the functions, and returns its argument. */
WEALD_API Bmi *register_bmi_weald(Bmi *model);
/* Returns an initialised model's handle, by which the rest of the library reaches its plants. */
WEALD_API weald_handle weald_bmi_handle(const Bmi *model);

#ifdef __cplusplus
}
#endif

#endif
