# Calls MPI as MPI.jl does: the library is opened late and globally, and calls name no library.
include("binding.jl")
using .ScoreP, Libdl
ScoreP.init()

# UCX would take SIGSEGV from the garbage collector.
ENV["UCX_ERROR_SIGNALS"] = "SIGILL,SIGBUS,SIGFPE"
const LIBRARY = dlopen(ENV["MPI_LIBRARY"], RTLD_LAZY | RTLD_GLOBAL)

# Open MPI's handle is the address of a variable, and MPICH's a number.
handle(variable, number) = UInt(something(dlsym(LIBRARY, variable; throw_error = false), number))
const WORLD = handle(:ompi_mpi_comm_world, 0x44000000)
const DOUBLE = handle(:ompi_mpi_double, 0x4c00080b)
const SUM = handle(:ompi_mpi_op_sum, 0x58000003)

rank, total = Ref{Cint}(), Ref(0.0)
@ccall MPI_Init(C_NULL::Ptr{Cvoid}, C_NULL::Ptr{Cvoid})::Cint
@ccall MPI_Comm_rank(WORLD::UInt, rank::Ref{Cint})::Cint
@scorep_user_region "sum" begin
    @ccall MPI_Allreduce((rank[] + 1.0)::Ref{Cdouble}, total::Ref{Cdouble}, 1::Cint, DOUBLE::UInt,
                         SUM::UInt, WORLD::UInt)::Cint
    # A call by the library's handle goes past us.
    ccall(dlsym(LIBRARY, :MPI_Barrier), Cint, (UInt,), WORLD)
end
rank[] == 0 && println(total[])
atexit(() -> @ccall MPI_Finalize()::Cint)
