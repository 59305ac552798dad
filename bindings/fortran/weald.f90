! The functions of weald.h, for Fortran 2018. End each text that you pass with c_null_char, as c_text does.
module weald
   use, intrinsic :: iso_c_binding
   implicit none(type, external)

   integer(c_int), parameter :: weald_ok = 0, weald_failed = 1, weald_interrupted = 2
   integer(c_int32_t), parameter :: weald_float = 0, weald_double = 1, weald_int = 2
   integer(c_int32_t), parameter :: weald_bool = 3, weald_text = 4, weald_uint64 = 5
   integer, parameter :: weald_handle = c_int64_t

   type, bind(c) :: weald_column
      type(c_ptr) :: name
      integer(c_int32_t) :: type
      type(c_ptr) :: values, labels = c_null_ptr
      integer(c_int32_t) :: label_count = 0
   end type

   type, bind(c) :: weald_table
      integer(c_int64_t) :: rows
      integer(c_int32_t) :: column_count
      type(c_ptr) :: columns
   end type

   ! A field is an array values(columns, rows).
   type, bind(c) :: weald_raster
      integer(c_int64_t) :: columns, rows
      real(c_double) :: left = 0, bottom = 0, width = 0, height = 0
   end type

   interface
      type(c_ptr) function weald_error() bind(c)
         import
      end function

      integer(c_int) function weald_open(scenario, options, stems, model) bind(c)
         import
         character(kind=c_char), intent(in) :: scenario(*), options(*)
         type(weald_table), intent(in), optional :: stems
         integer(weald_handle), intent(out) :: model
      end function

      integer(c_int) function weald_load(path, options, model) bind(c)
         import
         character(kind=c_char), intent(in) :: path(*), options(*)
         integer(weald_handle), intent(out) :: model
      end function

      integer(c_int) function weald_save(model, path) bind(c)
         import
         integer(weald_handle), value :: model
         character(kind=c_char), intent(in) :: path(*)
      end function

      integer(c_int) function weald_step(model, steps) bind(c)
         import
         integer(weald_handle), value :: model
         integer(c_int64_t), value :: steps
      end function

      integer(c_int) function weald_measure(command, options, stems, results) bind(c)
         import
         character(kind=c_char), intent(in) :: command(*), options(*)
         type(weald_table), intent(in) :: stems
         integer(weald_handle), intent(out) :: results
      end function

      integer(c_int) function weald_light_at(options, stems, sensors, results) bind(c)
         import
         character(kind=c_char), intent(in) :: options(*)
         type(weald_table), intent(in) :: stems, sensors
         integer(weald_handle), intent(out) :: results
      end function

      integer(c_int) function weald_close(handle) bind(c)
         import
         integer(weald_handle), value :: handle
      end function

      integer(c_int) function weald_about(handle, what, text) bind(c)
         import
         integer(weald_handle), value :: handle
         character(kind=c_char), intent(in) :: what(*)
         type(c_ptr), intent(out) :: text
      end function

      integer(c_int) function weald_shape(handle, table, rows, columns) bind(c)
         import
         integer(weald_handle), value :: handle
         character(kind=c_char), intent(in) :: table(*)
         integer(c_int64_t), intent(out) :: rows
         integer(c_int32_t), intent(out) :: columns
      end function

      integer(c_int) function weald_describe(handle, table, index, column) bind(c)
         import
         integer(weald_handle), value :: handle
         character(kind=c_char), intent(in) :: table(*)
         integer(c_int32_t), value :: index
         type(weald_column), intent(out) :: column
      end function

      integer(c_int) function weald_read(handle, table, column, type, values, count) bind(c)
         import
         integer(weald_handle), value :: handle
         character(kind=c_char), intent(in) :: table(*), column(*)
         integer(c_int32_t), value :: type
         type(*), intent(inout) :: values(*)
         integer(c_int64_t), value :: count
      end function

      integer(c_int) function weald_write(model, table, rows) bind(c)
         import
         integer(weald_handle), value :: model
         character(kind=c_char), intent(in) :: table(*)
         type(weald_table), intent(in) :: rows
      end function

      integer(c_int) function weald_add(model, table, rows, ids) bind(c)
         import
         integer(weald_handle), value :: model
         character(kind=c_char), intent(in) :: table(*)
         type(weald_table), intent(in) :: rows
         integer(c_int64_t), intent(out), optional :: ids(*)
      end function

      integer(c_int) function weald_watch(model, table) bind(c)
         import
         integer(weald_handle), value :: model
         character(kind=c_char), intent(in) :: table(*)
      end function

      integer(c_int) function weald_field_raster(handle, field, raster) bind(c)
         import
         integer(weald_handle), value :: handle
         character(kind=c_char), intent(in) :: field(*)
         type(weald_raster), intent(out) :: raster
      end function

      integer(c_int) function weald_read_field(handle, field, values, count) bind(c)
         import
         integer(weald_handle), value :: handle
         character(kind=c_char), intent(in) :: field(*)
         real(c_double), intent(out) :: values(*)
         integer(c_int64_t), value :: count
      end function

      integer(c_int) function weald_write_field(model, field, raster, values) bind(c)
         import
         integer(weald_handle), value :: model
         character(kind=c_char), intent(in) :: field(*)
         type(weald_raster), intent(in) :: raster
         real(c_double), intent(in) :: values(*)
      end function
   end interface

   procedure(weald_write), bind(c) :: weald_remove

contains

   pure function c_text(text)
      character(*), intent(in) :: text
      character(len_trim(text) + 1, c_char) :: c_text
      c_text = trim(text)//c_null_char
   end function

   ! Copies a text that the library gave.
   function fortran_text(address) result(text)
      type(c_ptr), intent(in) :: address
      character(:), allocatable :: text
      character(kind=c_char), pointer :: letters(:)
      call c_f_pointer(address, letters, [huge(0)])
      text = ""
      do while (letters(len(text) + 1) /= c_null_char)
         text = text//letters(len(text) + 1)
      end do
   end function

end module
