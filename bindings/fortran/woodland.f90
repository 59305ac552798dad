! Runs a woodland from Fortran: gfortran weald.f90 woodland.f90 -L WEALD/lib -lweald
program woodland
   use weald
   implicit none(type, external)

   integer(weald_handle) :: model
   integer(c_int64_t) :: plants
   integer(c_int32_t) :: columns
   real(c_double), allocatable :: dbh(:)
   type(c_ptr) :: digest

   call check(weald_open(c_text("grazing"), c_text("plants=4100"//c_new_line//"seed=6"), model=model))
   call check(weald_step(model, 13_c_int64_t))

   call check(weald_shape(model, c_text("plants"), plants, columns))
   allocate (dbh(plants))
   call check(weald_read(model, c_text("plants"), c_text("dbh_cm"), weald_double, dbh, plants))

   call check(weald_about(model, c_text("digest"), digest))
   print "(a, 1x, f0.3)", fortran_text(digest), sum(dbh)/size(dbh)
   call check(weald_close(model))

contains

   subroutine check(status)
      integer(c_int), intent(in) :: status
      if (status /= weald_ok) error stop fortran_text(weald_error())
   end subroutine

end program
