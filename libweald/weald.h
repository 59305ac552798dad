/* Weald's C library. docs/hosts.md describes it.
 *
 * Every function that returns an int returns WEALD_OK, or else leaves its cause for weald_error.
 * Text is UTF-8. Any thread may use any handle: calls on one handle take turns, and those on several run at once. */
#ifndef WEALD_H
#define WEALD_H

#include <stdint.h>

#ifndef WEALD_API
#define WEALD_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

enum { WEALD_OK, WEALD_FAILED, WEALD_INTERRUPTED };

/* A running model, or the results of weald_measure. No number is used twice, so a closed one gives an error. */
typedef int64_t weald_handle;

enum {
	WEALD_FLOAT,  /* float; NaN is missing */
	WEALD_DOUBLE, /* double; NaN is missing */
	WEALD_INT,    /* int32_t; INT32_MIN is missing */
	WEALD_BOOL,   /* int32_t, 0 or 1; INT32_MIN is missing */
	WEALD_TEXT,   /* int32_t, which indexes the labels; any below 0 is missing */
	WEALD_UINT64  /* uint64_t, as IDs are */
};

typedef struct {
	const char *name;
	int32_t type;
	const void *values;
	/* The texts of WEALD_TEXT, each with its own zero byte, as in "oak\0beech". */
	const char *labels;
	int32_t label_count;
} weald_column;

typedef struct {
	int64_t rows;
	int32_t column_count;
	const weald_column *columns;
} weald_table;

/* Cells in map coordinates. Values go row by row from the lower left, and NaN is a cell without data. */
typedef struct {
	int64_t columns, rows;
	double left, bottom, width, height;
} weald_raster;

/* Says why this thread's last call that failed did so. */
WEALD_API const char *weald_error(void);
/* Has this thread's long calls ask, many times a second, whether to stop. NULL ends that. */
WEALD_API void weald_on_interrupt(int (*should_stop)(void));

/* Options have a line each: settings such as "plants=4100", and flags of the command such as "--threads=2". They may be NULL.
 *
 * In a library built with the tag mpi, weald_open and weald_load take "--communicator=N", where N is from MPI_Comm_c2f, and
 * spread the model over its ranks. All must then make the same calls, and close the model before MPI_Finalize. Each sees whole tables and fields. */

/* Starts a built-in scenario or that of a TOML file. stems is NULL, or a stem map with the first plants. */
WEALD_API int weald_open(const char *scenario, const char *options, const weald_table *stems, weald_handle *model);
/* Takes up a saved state, or the folder of a run. */
WEALD_API int weald_load(const char *path, const char *options, weald_handle *model);
WEALD_API int weald_save(weald_handle model, const char *path);
/* Takes steps, but none after the model has come to an end of its own. */
WEALD_API int weald_step(weald_handle model, int64_t steps);
/* Runs the command "compete" or "light". The results have the table "results", and with "--ground=-" the field "ground". */
WEALD_API int weald_measure(const char *command, const char *options, const weald_table *stems, weald_handle *results);
/* Runs "light" with a table of sensors. The table "results" has a row for each of them. */
WEALD_API int weald_light_at(const char *options, const weald_table *stems, const weald_table *sensors, weald_handle *results);
WEALD_API int weald_close(weald_handle handle);

/* Gives the "digest", "step", "last_step", "ending", "scenario" or "version"; or, with a line each, the "tables", "fields" or "notes".
 * The text is valid until the next call on the handle, as are those of weald_describe. */
WEALD_API int weald_about(weald_handle handle, const char *what, const char **text);

/* A model's tables are such as "plants" and "summary". Their rows are in the order of their IDs. */
WEALD_API int weald_shape(weald_handle handle, const char *table, int64_t *rows, int32_t *columns);
/* Fills in all but the values of a column, which is counted from 0. */
WEALD_API int weald_describe(weald_handle handle, const char *table, int32_t index, weald_column *column);
/* Copies a column, in its own type or, unless it is the IDs, as WEALD_DOUBLE. count must be the number of rows. */
WEALD_API int weald_read(weald_handle handle, const char *table, const char *column, int32_t type, void *values, int64_t count);

/* These do all or nothing. Rows to write or remove have a column "id". ids, unless it is NULL, gets those of the new rows. */
WEALD_API int weald_write(weald_handle model, const char *table, const weald_table *rows);
WEALD_API int weald_add(weald_handle model, const char *table, const weald_table *rows, uint64_t *ids);
WEALD_API int weald_remove(weald_handle model, const char *table, const weald_table *rows);
/* From now on, tables such as "plants.born" and "plants.died" have the births and deaths of the last step. */
WEALD_API int weald_watch(weald_handle model, const char *table);

WEALD_API int weald_field_raster(weald_handle handle, const char *field, weald_raster *raster);
WEALD_API int weald_read_field(weald_handle handle, const char *field, double *values, int64_t count);
/* If the raster's width is 0, the field stays where it is, and must have those columns and rows. */
WEALD_API int weald_write_field(weald_handle model, const char *field, const weald_raster *raster, const double *values);

#ifdef __cplusplus
}
#endif

#endif
