! The user API for Fortran in free and fixed form. It needs the C preprocessor.
! Without SCOREP_USER_ENABLE, which scorep --user defines, every macro vanishes.
! Expansions have no blanks, since a line in fixed form ends at column 72.

#ifndef SCOREP_USER_INC
#define SCOREP_USER_INC

#define SCOREP_USER_REGION_TYPE_COMMON 0
#define SCOREP_USER_REGION_TYPE_FUNCTION 1
#define SCOREP_USER_REGION_TYPE_LOOP 2
#define SCOREP_USER_REGION_TYPE_DYNAMIC 4
#define SCOREP_USER_REGION_TYPE_PHASE 8
#define SCOREP_USER_METRIC_TYPE_INT64 0
#define SCOREP_USER_METRIC_TYPE_UINT64 1
#define SCOREP_USER_METRIC_TYPE_DOUBLE 2
#define SCOREP_USER_METRIC_CONTEXT_GLOBAL 0
#define SCOREP_USER_METRIC_CONTEXT_CALLPATH 1
#define SCOREP_USER_INVALID_REGION -1
#define SCOREP_USER_INVALID_METRIC -1
#define SCOREP_USER_INVALID_PARAMETER -1
#define SCOREP_USER_INVALID_TOPOLOGY -1

#ifdef SCOREP_USER_ENABLE

! Regions by handle.
#define SCOREP_USER_REGION_DEFINE(handle) integer(8)::handle=-1
#define SCOREP_USER_REGION_INIT(handle,name,kind) call SCOREP_F_Init(handle,name,kind,"",0)
#define SCOREP_USER_REGION_BEGIN(handle,name,kind) call SCOREP_F_Begin(handle,name,kind,"",0)
#define SCOREP_USER_REGION_ENTER(handle) call SCOREP_F_RegionEnter(handle)
#define SCOREP_USER_REGION_END(handle) call SCOREP_F_RegionEnd(handle)
#define SCOREP_USER_OA_PHASE_BEGIN(handle,name,kind) call SCOREP_F_Begin(handle,name,kind,"",0)
#define SCOREP_USER_OA_PHASE_END(handle) call SCOREP_F_RegionEnd(handle)

! Regions by name.
#define SCOREP_USER_REGION_BY_NAME_BEGIN(name,kind) call SCOREP_F_RegionByNameBegin(name,kind,"",0)
#define SCOREP_USER_REGION_BY_NAME_END(name) call SCOREP_F_RegionByNameEnd(name)

! The enclosing procedure.
#define SCOREP_USER_FUNC_DEFINE() integer(8)::scorep_func=-1
#define SCOREP_USER_FUNC_BEGIN(name) call SCOREP_F_Begin(scorep_func,name,1,"",0)
#define SCOREP_USER_FUNC_END() call SCOREP_F_RegionEnd(scorep_func)

! Stretches that the trace may forget.
#define SCOREP_USER_REWIND_DEFINE(handle) integer(8)::handle=-1
#define SCOREP_USER_REWIND_POINT(handle,name) call SCOREP_F_RewindBegin(handle,name,0,"",0)
#define SCOREP_USER_REWIND_CHECK(handle,discard) call SCOREP_F_RewindRegionEnd(handle,discard)

! Parameters of the innermost open region. Adding zero widens a number to 8 bytes.
#define SCOREP_USER_PARAMETER_DEFINE(handle) integer(8)::handle=-1
#define SCOREP_USER_PARAMETER_INT64(handle,name,val) call SCOREP_F_ParI(handle,name,(val)+0_8)
#define SCOREP_USER_PARAMETER_UINT64(handle,name,val) call SCOREP_F_ParU(handle,name,(val)+0_8)
#define SCOREP_USER_PARAMETER_STRING(handle,name,val) call SCOREP_F_ParameterString(handle,name,val)

! Metrics.
#define SCOREP_USER_METRIC_LOCAL(handle) integer(8)::handle=-1
#define SCOREP_USER_METRIC_INIT(handle,name,unit,kind,context) call SCOREP_F_InitMetric(handle,name,unit,kind,context)
#define SCOREP_USER_METRIC_INT64(handle,val) call SCOREP_F_MetI(handle,(val)+0_8)
#define SCOREP_USER_METRIC_UINT64(handle,val) call SCOREP_F_MetU(handle,(val)+0_8)
#define SCOREP_USER_METRIC_DOUBLE(handle,val) call SCOREP_F_MetD(handle,(val)+0._8)

! Topologies.
#define SCOREP_USER_CARTESIAN_TOPOLOGY_DEFINE(handle) integer(8)::handle=-1
#define SCOREP_USER_CARTESIAN_TOPOLOGY_CREATE(handle,name,dims) call SCOREP_F_CartTopologyCreate(handle,name,dims)
#define SCOREP_USER_CARTESIAN_TOPOLOGY_ADD_DIM(handle,extent,periodic,name) call SCOREP_F_CartTopologyAddDim(handle,extent,periodic,name)
#define SCOREP_USER_CARTESIAN_TOPOLOGY_INIT(handle) call SCOREP_F_CartTopologyInit(handle)
#define SCOREP_USER_CARTESIAN_TOPOLOGY_SET_COORDS(handle,dims,coords) call SCOREP_F_CartTopologySetCoords(handle,dims,coords)

! Recording, for the whole process.
#define SCOREP_RECORDING_ON() call SCOREP_F_EnableRecording()
#define SCOREP_RECORDING_OFF() call SCOREP_F_DisableRecording()
#define SCOREP_RECORDING_IS_ON(flag) call SCOREP_F_RecordingEnabled(flag)

#else

#define SCOREP_USER_REGION_DEFINE(handle)
#define SCOREP_USER_REGION_INIT(handle,name,kind)
#define SCOREP_USER_REGION_BEGIN(handle,name,kind)
#define SCOREP_USER_REGION_ENTER(handle)
#define SCOREP_USER_REGION_END(handle)
#define SCOREP_USER_OA_PHASE_BEGIN(handle,name,kind)
#define SCOREP_USER_OA_PHASE_END(handle)
#define SCOREP_USER_REGION_BY_NAME_BEGIN(name,kind)
#define SCOREP_USER_REGION_BY_NAME_END(name)
#define SCOREP_USER_FUNC_DEFINE()
#define SCOREP_USER_FUNC_BEGIN(name)
#define SCOREP_USER_FUNC_END()
#define SCOREP_USER_REWIND_DEFINE(handle)
#define SCOREP_USER_REWIND_POINT(handle,name)
#define SCOREP_USER_REWIND_CHECK(handle,discard)
#define SCOREP_USER_PARAMETER_DEFINE(handle)
#define SCOREP_USER_PARAMETER_INT64(handle,name,val)
#define SCOREP_USER_PARAMETER_UINT64(handle,name,val)
#define SCOREP_USER_PARAMETER_STRING(handle,name,val)
#define SCOREP_USER_METRIC_LOCAL(handle)
#define SCOREP_USER_METRIC_INIT(handle,name,unit,kind,context)
#define SCOREP_USER_METRIC_INT64(handle,val)
#define SCOREP_USER_METRIC_UINT64(handle,val)
#define SCOREP_USER_METRIC_DOUBLE(handle,val)
#define SCOREP_USER_CARTESIAN_TOPOLOGY_DEFINE(handle)
#define SCOREP_USER_CARTESIAN_TOPOLOGY_CREATE(handle,name,dims)
#define SCOREP_USER_CARTESIAN_TOPOLOGY_ADD_DIM(handle,extent,periodic,name)
#define SCOREP_USER_CARTESIAN_TOPOLOGY_INIT(handle)
#define SCOREP_USER_CARTESIAN_TOPOLOGY_SET_COORDS(handle,dims,coords)
#define SCOREP_RECORDING_ON()
#define SCOREP_RECORDING_OFF()
#define SCOREP_RECORDING_IS_ON(flag) flag=.false.

#endif
#endif
