package dev.docket.simulation.agent;

import static org.springframework.asm.Opcodes.ASM9;
import static org.springframework.asm.Opcodes.H_INVOKESTATIC;
import static org.springframework.asm.Opcodes.INVOKESTATIC;
import static org.springframework.asm.Opcodes.INVOKEVIRTUAL;
import static org.springframework.asm.Opcodes.NEW;
import static org.springframework.asm.Opcodes.POP;

import dev.docket.simulation.scheduler.Monitors;
import dev.docket.simulation.scheduler.Replaces;
import dev.docket.simulation.scheduler.SeededRandom;
import dev.docket.simulation.scheduler.SimulatedThread;
import dev.docket.simulation.scheduler.VirtualTime;
import dev.docket.simulation.scheduler.Waits;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.asm.ClassVisitor;
import org.springframework.asm.Handle;
import org.springframework.asm.MethodVisitor;
import org.springframework.asm.Type;

/** Sends calls to the methods that {@link Replaces} marks, and constructs the simulated classes. */
final class CallReplacer extends ClassVisitor {
  /** Since Java 21 a pool starts its threads through this, which passes {@link Thread#start} by. */
  private static final String POOL_CONTAINER = "jdk/internal/vm/SharedThreadContainer";

  private static final Map<String, String> SUBCLASSES = new HashMap<>();

  /** By owner, and then by name and descriptor. */
  private static final Map<String, Map<String, Handle>> REPLACEMENTS = new HashMap<>();

  CallReplacer(ClassVisitor next) {
    super(ASM9, next);
  }

  static void load() {
    for (Class<?> type : List.of(SimulatedThread.class, SeededRandom.class)) {
      SUBCLASSES.put(Type.getInternalName(type.getSuperclass()), Type.getInternalName(type));
    }
    for (Class<?> type :
        List.of(Monitors.class, Waits.class, VirtualTime.class, SeededRandom.class)) {
      for (Method method : type.getMethods()) {
        if (method.isAnnotationPresent(Replaces.class)) {
          add(Type.getType(method.getAnnotation(Replaces.class).value()), method);
        }
      }
    }
  }

  private static void add(Type owner, Method method) {
    Type[] parameters = Type.getArgumentTypes(method);
    int receivers = parameters.length > 0 && parameters[0].equals(owner) ? 1 : 0;
    String original =
        Type.getMethodDescriptor(
            Type.getReturnType(method),
            Arrays.copyOfRange(parameters, receivers, parameters.length));
    REPLACEMENTS
        .computeIfAbsent(owner.getInternalName(), absent -> new HashMap<>())
        .put(
            method.getName().concat(original),
            new Handle(
                H_INVOKESTATIC,
                Type.getInternalName(method.getDeclaringClass()),
                method.getName(),
                Type.getMethodDescriptor(method),
                false));
  }

  private static Handle replacement(String owner, String name, String descriptor) {
    Map<String, Handle> methods = REPLACEMENTS.get(owner);
    return methods == null ? null : methods.get(name.concat(descriptor));
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String method, String type, String signature, String[] exceptions) {
    return new MethodVisitor(ASM9, super.visitMethod(access, method, type, signature, exceptions)) {
      /** Tells the constructor of a new object from a subclass's call of {@code super}. */
      private int unconstructed;

      @Override
      public void visitTypeInsn(int opcode, String name) {
        boolean replaced = opcode == NEW && SUBCLASSES.containsKey(name);
        unconstructed += replaced ? 1 : 0;
        super.visitTypeInsn(opcode, replaced ? SUBCLASSES.get(name) : name);
      }

      @Override
      public void visitMethodInsn(
          int opcode, String owner, String name, String descriptor, boolean isInterface) {
        Handle own = replacement(owner, name, descriptor);
        if (own != null) {
          super.visitMethodInsn(INVOKESTATIC, own.getOwner(), name, own.getDesc(), false);
        } else if (owner.equals(POOL_CONTAINER) && name.equals("start")) {
          super.visitMethodInsn(INVOKEVIRTUAL, "java/lang/Thread", "start", "()V", false);
          super.visitInsn(POP);
        } else if (unconstructed > 0 && name.equals("<init>") && SUBCLASSES.containsKey(owner)) {
          unconstructed--;
          super.visitMethodInsn(opcode, SUBCLASSES.get(owner), name, descriptor, false);
        } else {
          super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
        }
      }

      @Override
      public void visitInvokeDynamicInsn(
          String name, String descriptor, Handle bootstrap, Object... arguments) {
        for (int i = 0; i < arguments.length; i++) {
          if (arguments[i] instanceof Handle target) {
            Handle own = replacement(target.getOwner(), target.getName(), target.getDesc());
            arguments[i] = own == null ? target : own;
          }
        }
        super.visitInvokeDynamicInsn(name, descriptor, bootstrap, arguments);
      }
    };
  }
}
