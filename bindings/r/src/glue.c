/* Carries R's vectors to and from libweald. */
#define R_NO_REMAP
#include <R.h>
#include <R_ext/Rdynload.h>
#include <Rinternals.h>
#include <dlfcn.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "weald.h"

/* The library is opened on first use, so that a session that has only attached the package can still fork. */
static void *library;

#define LIBRARY(function) ((__typeof__(&function))(uintptr_t)dlsym(library, #function))

static void check_interrupt(void *unused) {
	(void)unused;
	R_CheckUserInterrupt();
}

/* R must not jump out through the library, so the interrupt is caught here, and raised again by check. */
static int should_stop(void) { return !R_ToplevelExec(check_interrupt, NULL); }

static const char *utf8(SEXP text) {
	if (!Rf_isString(text) || Rf_xlength(text) != 1 || STRING_ELT(text, 0) == NA_STRING) {
		Rf_errorcall(R_NilValue, "a name or a path must be a single string");
	}
	return CHAR(STRING_ELT(text, 0)); /* the R code has converted it */
}

static SEXP string(const char *text) { return Rf_ScalarString(Rf_mkCharCE(text, CE_UTF8)); }

static void check(int status) {
	if (status != WEALD_OK) {
		SEXP cause = PROTECT(string(LIBRARY(weald_error)()));
		SEXP call = PROTECT(Rf_lang2(Rf_install(status == WEALD_INTERRUPTED ? "interrupted" : "failed"), cause));
		Rf_eval(call, PROTECT(R_FindNamespace(PROTECT(Rf_mkString("weald")))));
		UNPROTECT(4);
	}
}

static SEXP attach(SEXP path) {
	library = dlopen(utf8(path), RTLD_NOW | RTLD_LOCAL);
	if (library == NULL || LIBRARY(weald_on_interrupt) == NULL) {
		Rf_errorcall(R_NilValue, "cannot load libweald: %s", dlerror());
	}
	LIBRARY(weald_on_interrupt)(should_stop);
	return R_NilValue;
}

/* Handles */

static weald_handle handle_of(SEXP model) {
	if (TYPEOF(model) != EXTPTRSXP || !Rf_inherits(model, "weald_model")) {
		Rf_errorcall(R_NilValue, "the model must be one from weald_open or weald_load");
	}
	if (R_ExternalPtrAddr(model) == NULL) {
		Rf_errorcall(R_NilValue, "the model is closed, or comes from another session: use weald_save and weald_load to carry one over");
	}
	return (intptr_t)R_ExternalPtrAddr(model);
}

static void release(SEXP model) {
	if (R_ExternalPtrAddr(model) != NULL) {
		LIBRARY(weald_close)((intptr_t)R_ExternalPtrAddr(model));
		R_ClearExternalPtr(model);
	}
}

static SEXP close_handle(SEXP model) {
	if (TYPEOF(model) != EXTPTRSXP || R_ExternalPtrAddr(model) != NULL) {
		handle_of(model);
		release(model);
	}
	return R_NilValue;
}

static SEXP wrap(weald_handle handle) {
	SEXP model = PROTECT(R_MakeExternalPtr((void *)(intptr_t)handle, R_NilValue, R_NilValue));
	R_RegisterCFinalizer(model, release);
	Rf_classgets(model, PROTECT(Rf_mkString("weald_model")));
	UNPROTECT(2);
	return model;
}

/* Tables */

/* A factor counts from 1, so its labels begin with one that no row has. */
static void lay_labels(weald_column *column, SEXP levels) {
	size_t size = 1;
	for (R_xlen_t i = 0; i < Rf_xlength(levels); i++) {
		size += strlen(CHAR(STRING_ELT(levels, i))) + 1;
	}
	char *next = R_alloc(size, 1);
	column->labels = next;
	column->label_count = Rf_length(levels) + 1;
	*next++ = 0;
	for (R_xlen_t i = 0; i < Rf_xlength(levels); i++) {
		next = stpcpy(next, CHAR(STRING_ELT(levels, i))) + 1;
	}
}

/* Takes what as_columns made, or NULL. */
static const weald_table *table_of(SEXP rows) {
	if (Rf_isNull(rows)) {
		return NULL;
	}
	int count = Rf_length(rows);
	weald_column *columns = (weald_column *)R_alloc(count, sizeof *columns);
	for (int i = 0; i < count; i++) {
		SEXP values = VECTOR_ELT(rows, i);
		int type = Rf_isFactor(values) ? WEALD_TEXT : Rf_isReal(values) ? WEALD_DOUBLE : Rf_isLogical(values) ? WEALD_BOOL : WEALD_INT;
		columns[i] = (weald_column){CHAR(STRING_ELT(Rf_getAttrib(rows, R_NamesSymbol), i)), type, DATAPTR_RO(values), NULL, 0};
		if (type == WEALD_TEXT) {
			lay_labels(&columns[i], Rf_getAttrib(values, R_LevelsSymbol));
		}
	}
	weald_table *table = (weald_table *)R_alloc(1, sizeof *table);
	*table = (weald_table){count > 0 ? Rf_xlength(VECTOR_ELT(rows, 0)) : 0, count, columns};
	return table;
}

/* No number of R's holds 64 bits, so IDs are text, as in the files of results. */
static SEXP id_texts(const uint64_t *ids, int64_t count) {
	SEXP texts = PROTECT(Rf_allocVector(STRSXP, count));
	for (int64_t i = 0; i < count; i++) {
		char text[32];
		snprintf(text, sizeof text, "id%" PRIu64, ids[i]);
		SET_STRING_ELT(texts, i, Rf_mkChar(text));
	}
	UNPROTECT(1);
	return texts;
}

static void make_factor(SEXP values, const weald_column *column) {
	SEXP levels = PROTECT(Rf_allocVector(STRSXP, column->label_count));
	const char *label = column->labels;
	for (int i = 0; i < column->label_count; i++, label += strlen(label) + 1) {
		SET_STRING_ELT(levels, i, Rf_mkCharCE(label, CE_UTF8));
	}
	int *codes = INTEGER(values);
	for (R_xlen_t i = 0, count = Rf_xlength(values); i < count; i++) {
		codes[i] += codes[i] != NA_INTEGER;
	}
	Rf_setAttrib(values, R_LevelsSymbol, levels);
	Rf_classgets(values, PROTECT(Rf_mkString("factor")));
	UNPROTECT(2);
}

static void mark_missing(SEXP numbers) {
	double *values = REAL(numbers);
	for (R_xlen_t i = 0, count = Rf_xlength(numbers); i < count; i++) {
		if (values[i] != values[i]) {
			values[i] = NA_REAL;
		}
	}
}

static SEXP column_names(SEXP model, SEXP table) {
	int64_t rows;
	int32_t count;
	check(LIBRARY(weald_shape)(handle_of(model), utf8(table), &rows, &count));
	SEXP names = PROTECT(Rf_allocVector(STRSXP, count));
	for (int32_t i = 0; i < count; i++) {
		weald_column column;
		check(LIBRARY(weald_describe)(handle_of(model), utf8(table), i, &column));
		SET_STRING_ELT(names, i, Rf_mkCharCE(column.name, CE_UTF8));
	}
	UNPROTECT(1);
	return names;
}

static SEXP read_column(SEXP model, SEXP table, SEXP index) {
	weald_handle handle = handle_of(model);
	weald_column column;
	int64_t rows;
	int32_t count;
	check(LIBRARY(weald_shape)(handle, utf8(table), &rows, &count));
	check(LIBRARY(weald_describe)(handle, utf8(table), Rf_asInteger(index) - 1, &column));
	if (column.type == WEALD_UINT64) {
		uint64_t *ids = (uint64_t *)R_alloc(rows, sizeof *ids);
		check(LIBRARY(weald_read)(handle, utf8(table), column.name, WEALD_UINT64, ids, rows));
		return id_texts(ids, rows);
	}
	int real = column.type == WEALD_FLOAT || column.type == WEALD_DOUBLE;
	SEXP values = PROTECT(Rf_allocVector(real ? REALSXP : column.type == WEALD_BOOL ? LGLSXP : INTSXP, rows));
	check(LIBRARY(weald_read)(handle, utf8(table), column.name, real ? WEALD_DOUBLE : column.type, real ? (void *)REAL(values) : INTEGER(values), rows));
	if (real) {
		mark_missing(values);
	} else if (column.type == WEALD_TEXT) {
		check(LIBRARY(weald_describe)(handle, utf8(table), Rf_asInteger(index) - 1, &column));
		make_factor(values, &column);
	}
	UNPROTECT(1);
	return values;
}

static SEXP write_rows(SEXP model, SEXP table, SEXP rows) {
	check(LIBRARY(weald_write)(handle_of(model), utf8(table), table_of(rows)));
	return R_NilValue;
}

static SEXP add_rows(SEXP model, SEXP table, SEXP rows) {
	const weald_table *given = table_of(rows);
	uint64_t *ids = (uint64_t *)R_alloc(given->rows, sizeof *ids);
	check(LIBRARY(weald_add)(handle_of(model), utf8(table), given, ids));
	return id_texts(ids, given->rows);
}

static SEXP remove_rows(SEXP model, SEXP table, SEXP rows) {
	check(LIBRARY(weald_remove)(handle_of(model), utf8(table), table_of(rows)));
	return R_NilValue;
}

static SEXP watch(SEXP model, SEXP table) {
	check(LIBRARY(weald_watch)(handle_of(model), utf8(table)));
	return R_NilValue;
}

/* Fields */

static SEXP read_field(SEXP model, SEXP name) {
	weald_raster r;
	check(LIBRARY(weald_field_raster)(handle_of(model), utf8(name), &r));
	SEXP values = PROTECT(Rf_allocMatrix(REALSXP, (int)r.columns, (int)r.rows)), extent = PROTECT(Rf_allocVector(REALSXP, 4));
	check(LIBRARY(weald_read_field)(handle_of(model), utf8(name), REAL(values), Rf_xlength(values)));
	mark_missing(values);
	memcpy(REAL(extent), (double[]){r.left, r.bottom, r.width, r.height}, 4 * sizeof(double));
	Rf_setAttrib(values, Rf_install("extent"), extent);
	UNPROTECT(2);
	return values;
}

static SEXP write_field(SEXP model, SEXP name, SEXP values, SEXP extent) {
	const double *e = REAL(extent);
	weald_raster raster = {Rf_nrows(values), Rf_ncols(values), e[0], e[1], e[2], e[3]};
	check(LIBRARY(weald_write_field)(handle_of(model), utf8(name), &raster, REAL(values)));
	return R_NilValue;
}

/* Models */

static SEXP open_model(SEXP scenario, SEXP options, SEXP stems) {
	weald_handle handle;
	check(LIBRARY(weald_open)(utf8(scenario), utf8(options), table_of(stems), &handle));
	return wrap(handle);
}

static SEXP load_model(SEXP path, SEXP options) {
	weald_handle handle;
	check(LIBRARY(weald_load)(utf8(path), utf8(options), &handle));
	return wrap(handle);
}

static SEXP measure(SEXP command, SEXP options, SEXP stems) {
	weald_handle handle;
	check(LIBRARY(weald_measure)(utf8(command), utf8(options), table_of(stems), &handle));
	return wrap(handle);
}

static SEXP light_at(SEXP options, SEXP stems, SEXP sensors) {
	weald_handle handle;
	check(LIBRARY(weald_light_at)(utf8(options), table_of(stems), table_of(sensors), &handle));
	return wrap(handle);
}

static SEXP save_model(SEXP model, SEXP path) {
	check(LIBRARY(weald_save)(handle_of(model), utf8(path)));
	return R_NilValue;
}

static SEXP step(SEXP model, SEXP steps) {
	double count = Rf_isNumeric(steps) && Rf_xlength(steps) == 1 ? Rf_asReal(steps) : -1;
	if (!(count >= 0 && count <= 1e18) || count != (double)(int64_t)count) {
		Rf_errorcall(R_NilValue, "steps must be a whole number, and not negative");
	}
	check(LIBRARY(weald_step)(handle_of(model), (int64_t)count));
	return model;
}

static SEXP about(SEXP model, SEXP what) {
	const char *text;
	check(LIBRARY(weald_about)(handle_of(model), utf8(what), &text));
	return string(text);
}

#define ROUTINE(name, arguments) {#name, (DL_FUNC)(void (*)(void))name, arguments}

void R_init_weald(DllInfo *dll) {
	static const R_CallMethodDef routines[] = {
		ROUTINE(attach, 1), ROUTINE(close_handle, 1), ROUTINE(column_names, 2), ROUTINE(read_column, 3), ROUTINE(write_rows, 3),
		ROUTINE(add_rows, 3), ROUTINE(remove_rows, 3), ROUTINE(watch, 2), ROUTINE(read_field, 2), ROUTINE(write_field, 4),
		ROUTINE(open_model, 3), ROUTINE(load_model, 2), ROUTINE(measure, 3), ROUTINE(save_model, 2), ROUTINE(step, 2), ROUTINE(about, 2),
		ROUTINE(light_at, 3), {NULL, NULL, 0},
	};
	R_registerRoutines(dll, NULL, routines, NULL, NULL);
	R_useDynamicSymbols(dll, FALSE);
}
