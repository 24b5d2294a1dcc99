# Asks of us what ScoreP.jl does. That package is in no registry that the tests can rely on.
module ScoreP

export @scorep_user_region

const LIBRARY = "libscorep_adapter_user_event.so"

# Restarts the script with the runtime preloaded. Its arguments are options of scorep-config.
function init()
    if haskey(ENV, "BINDING_HAS_RESTARTED")
        return delete!(ENV, "LD_PRELOAD")
    end
    config = `scorep-config $ARGS --thread=pthread --user`
    ask(question) = read(`$config $question`, String)
    usable(word) = match(r"^[\w+-@]*", word).match
    words(question, start) = [usable(it) for it in split(ask(question)) if startswith(it, start)]
    run(pipeline(config; stdout = devnull))
    flags = [words("--cflags", "-I"); words("--ldflags", "-L"); words("--libs", "-l");
             words("--mgmt-libs", "-l"); words("--ldflags", "-Wl")]
    directory, name = mktempdir(; cleanup = false), "libscorep_init_subsystem_julia$VERSION.so"
    write("$directory/init.c", ask("--adapter-init"))
    run(`gcc -c $directory/init.c -o $directory/init.o`)
    run(`gcc $directory/init.o -shared -o $directory/$name $flags -Wl,-no-as-needed`)

    ENV["LD_LIBRARY_PATH"] = directory
    ENV["LD_PRELOAD"] = "$(ask("--preload-libs")) $name"
    ENV["BINDING_HAS_RESTARTED"] = "yes"
    command = [Base.julia_cmd().exec; "--threads=$(Threads.nthreads())"; PROGRAM_FILE; ARGS]
    systemerror("execv", @ccall(execv(command[1]::Cstring, command::Ptr{Cstring})::Cint) != 0)
end

# Every visit starts from an invalid handle.
function enter(name, file, line)
    handle = Ref(C_NULL)
    @ccall LIBRARY.SCOREP_User_RegionBegin(
        handle::Ref{Ptr{Cvoid}}, C_NULL::Ptr{Cvoid}, Ref(UInt32(0))::Ref{UInt32}, name::Cstring,
        0::UInt32, file::Cstring, line::UInt32)::Cvoid
    handle[]
end

leave(handle) = @ccall LIBRARY.SCOREP_User_RegionEnd(handle::Ptr{Cvoid})::Cvoid

macro scorep_user_region(name, body)
    quote
        local handle = enter($(esc(name)), $(string(__source__.file)), $(__source__.line))
        $(esc(body))
        leave(handle)
    end
end

end
