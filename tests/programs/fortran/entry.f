! Each ENTRY is a region. The body that gfortran makes them share is not.
!@ levels: O0 O2
!@ probes: fast portable
!@ flags: -fno-inline
!@ tree:
!@   legacy visits=1
!@     setup visits=1
!@       show visits=1
!@     advance visits=3
!@       show visits=3
      SUBROUTINE SHOW(N)
      PRINT *, N
      END

      SUBROUTINE SETUP(N)
      N = 0
      ENTRY ADVANCE(N)
      N = N + 1
      CALL SHOW(N)
      END

      PROGRAM LEGACY
      CALL SETUP(N)
      DO 10 I = 1, 3
         CALL ADVANCE(N)
   10 CONTINUE
      END
